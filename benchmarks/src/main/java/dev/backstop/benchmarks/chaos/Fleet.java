package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/** One broker's consumers: three regular members, and places for three that come and go. */
final class Fleet {
  static final int REGULARS = 3;
  static final int SLOTS = REGULARS + 3;

  private final List<Member> members = new ArrayList<>();
  private final Set<Member> taken = new HashSet<>();

  Fleet(
      Jvms jvms,
      Path directory,
      Channel channel,
      PostgresPair postgres,
      Endpoint endpoint,
      Duration replayWindow)
      throws IOException {
    for (int slot = 0; slot < SLOTS; slot++) {
      Member member = new Member(jvms, directory, channel, slot, endpoint, replayWindow);
      postgres.route(member.databaseAddress());
      members.add(member);
    }
    for (Member member : regulars()) {
      member.startOld(Map.of());
    }
  }

  List<Member> members() {
    return members;
  }

  List<Member> regulars() {
    return members.subList(0, REGULARS);
  }

  /** The place of one more member of the old release. */
  Member guest() {
    return members.get(REGULARS);
  }

  /** The place of a new release. */
  Member canary() {
    return members.get(REGULARS + 1);
  }

  /** The place of a release that cannot start. */
  Member nonStarter() {
    return members.get(REGULARS + 2);
  }

  /**
   * Reserves a regular member that has started and that no other fault has, looking from {@code
   * first} on. Waits for one until the span is over.
   */
  Optional<Member> take(int first, Span span) throws InterruptedException {
    Optional<Member> member = take(first);
    while (member.isEmpty() && !span.isOver()) {
      span.sleep(Duration.ofMillis(200));
      member = take(first);
    }
    return member;
  }

  private synchronized Optional<Member> take(int first) {
    for (int i = 0; i < REGULARS; i++) {
      Member member = members.get((first + i) % REGULARS);
      if (member.hasStarted() && taken.add(member)) {
        return Optional.of(member);
      }
    }
    return Optional.empty();
  }

  synchronized void giveBack(Member member) {
    taken.remove(member);
  }

  /** An exit is not waited out: it is reported when the member is ended. */
  void awaitReady() throws InterruptedException, TimeoutException {
    for (Member member : regulars()) {
      Await.until(member + " to be ready", () -> member.hasExited() || member.isReady());
    }
  }
}
