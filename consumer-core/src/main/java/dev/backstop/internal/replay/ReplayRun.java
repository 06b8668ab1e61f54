package dev.backstop.internal.replay;

import java.time.Duration;
import java.util.Optional;

/** What a carrier holds in memory of one replay. It can be made anew from the store at any time. */
public interface ReplayRun {
  /**
   * Does a short piece of the work, and records it.
   *
   * @return how long to wait before the next; empty if the replay has ended or has another carrier
   */
  Optional<Duration> step() throws InterruptedException;
}
