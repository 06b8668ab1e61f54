package dev.backstop.testkit.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

/** A fault that a {@link FaultProxy} applies once, to one connection. */
public final class Trap {
  enum Catches {
    REQUEST,
    REPLY
  }

  private final Catches catches;
  private final List<String> markers;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private final CountDownLatch sprung = new CountDownLatch(1);
  private final CompletableFuture<Boolean> passes = new CompletableFuture<>();

  Trap(Catches catches, String... markers) {
    if (markers.length == 0 || Arrays.asList(markers).contains("")) {
      throw new IllegalArgumentException("A trap needs at least one marker, and no empty one");
    }
    this.catches = catches;
    // One char per byte, as the traffic is searched.
    this.markers =
        Arrays.stream(markers)
            .map(marker -> new String(marker.getBytes(UTF_8), ISO_8859_1))
            .toList();
  }

  /** Whether the request, or the start of its reply, has been caught. */
  public boolean isSprung() {
    return sprung.getCount() == 0;
  }

  /** Waits for {@link #isSprung}, and fails after a minute. */
  public void awaitSprung() throws InterruptedException {
    if (!sprung.await(1, MINUTES)) {
      throw new AssertionError("Caught nothing with the markers " + markers + " within a minute");
    }
  }

  /** Forwards what is held. */
  public void release() {
    passes.complete(true);
  }

  /** Drops what is held and resets its connection. */
  public void cut() {
    passes.complete(false);
  }

  Catches catches() {
    return catches;
  }

  /** Blocks until the trap is released, which returns true, or cut. */
  boolean spring() {
    sprung.countDown();
    return passes.join();
  }

  Search newSearch() {
    return new Search();
  }

  /** One connection's progress through the markers. */
  final class Search {
    private int found;
    private String rest = "";

    /** Returns whether these bytes complete the markers before any other connection has. */
    boolean claims(byte[] bytes, int length) {
      if (claimed.get()) {
        return false;
      }
      rest += new String(bytes, 0, length, ISO_8859_1);
      for (; found < markers.size(); found++) {
        String marker = markers.get(found);
        int at = rest.indexOf(marker);
        if (at < 0) {
          // A marker may straddle two reads.
          rest = rest.substring(Math.max(0, rest.length() - marker.length() + 1));
          return false;
        }
        rest = rest.substring(at + marker.length());
      }
      return claimed.compareAndSet(false, true);
    }
  }
}
