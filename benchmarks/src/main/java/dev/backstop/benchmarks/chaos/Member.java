package dev.backstop.benchmarks.chaos;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A place in the fleet, and the consumer process that fills it now. */
final class Member {
  private final Jvms jvms;
  private final Path status;
  private final Path databaseAddress;
  private final List<String> args;
  private final List<String> troubles = new CopyOnWriteArrayList<>();
  private volatile @Nullable Process process;
  private final AtomicInteger nextKind;

  Member(
      Jvms jvms,
      Path directory,
      Channel channel,
      int slot,
      Endpoint endpoint,
      Duration replayWindow) {
    this.jvms = jvms;
    this.nextKind = new AtomicInteger(slot);
    this.status = directory.resolve(channel.broker().label() + "-" + slot);
    this.databaseAddress = Path.of(status + ".port");
    this.args =
        List.of(
            channel.broker().label(),
            channel.addressFor(slot),
            MovingAddress.jdbcUrl(databaseAddress),
            endpoint.url(),
            status.toString(),
            replayWindow.toString());
  }

  Path databaseAddress() {
    return databaseAddress;
  }

  /** What its processes did that no fault explains. */
  List<String> troubles() {
    return troubles;
  }

  /** Starts with the old settings, and with another kind of handler than it had last time. */
  void startOld(Map<String, String> environment) throws IOException {
    start(Release.REGULAR.get(nextKind.getAndIncrement() % Release.REGULAR.size()), environment);
  }

  void start(Release release, Map<String, String> environment) throws IOException {
    Files.deleteIfExists(status);
    List<String> all = Stream.concat(args.stream(), Stream.of(release.name())).toList();
    process = jvms.start(MemberMain.class, all, environment, Path.of(status + ".log"));
  }

  void awaitStart(Span span) throws InterruptedException, TimeoutException {
    Await.until(this + " to start", () -> hasStarted() || hasExited() || span.isOver());
  }

  /** Notes it as trouble if its consumer runs. */
  void expectRefusal() throws IOException {
    if (!Files.readString(status).equals(MemberMain.REFUSED)) {
      troubles.add(this + " started, and should have been refused");
    }
  }

  /** Whether its consumer has started or been refused, whatever has happened to it since. */
  boolean hasStarted() {
    return process != null && Files.exists(status);
  }

  boolean hasExited() {
    Process current = process;
    return current != null && !current.isAlive();
  }

  boolean isReady() throws IOException {
    return hasStarted() && Files.readString(status).equals(MemberMain.READY);
  }

  void signal(String signal) throws IOException, InterruptedException {
    Jvms.signal(requireNonNull(process), signal);
  }

  /** Sends the signal to its process, if it has one, and waits for the exit. */
  void end(String signal) throws IOException, InterruptedException {
    Process ending = process;
    process = null;
    if (ending == null) {
      return;
    }
    if (!ending.isAlive()) {
      troubles.add("%s exited by itself with %d".formatted(this, ending.exitValue()));
    }
    Jvms.signal(ending, signal);
    if (!ending.waitFor(2, TimeUnit.MINUTES)) {
      troubles.add("%s ignored SIG%s for 2 minutes".formatted(this, signal));
      ending.destroyForcibly().waitFor();
    }
  }

  @Override
  public String toString() {
    return String.valueOf(status.getFileName());
  }
}
