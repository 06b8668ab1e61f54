package dev.backstop.internal.rules;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Says whether too large a share of the recent messages became dead letters. Not thread-safe.
 *
 * <p>Outcomes commit in groups, so a fixed number of the latest could all be one group of dead
 * letters. "Recent" is therefore the last ten seconds, or longer if that holds too few messages.
 */
public final class DeadLetterShare {
  private static final long RECENT_SECONDS = 10;
  private static final int FEWEST_MESSAGES = 100;
  private static final int FEWEST_DEAD_LETTERS = 10;

  private final double max;
  private final long fewest;
  private final Deque<Second> seconds = new ArrayDeque<>();
  private long finished;
  private long dead;

  private static final class Second {
    final long at;
    long finished;
    long dead;

    Second(long at) {
      this.at = at;
    }
  }

  /** Has seen no message yet. {@code max} is above 0 and at most 1. */
  public DeadLetterShare(double max) {
    this.max = max;
    this.fewest = Math.max(FEWEST_MESSAGES, (long) Math.ceil(FEWEST_DEAD_LETTERS / max));
  }

  /** Counts a message that ended as done or as a dead letter, at a reading in seconds. */
  public void count(boolean isDeadLetter, long now) {
    if (seconds.isEmpty() || seconds.getLast().at < now) {
      seconds.add(new Second(now));
    }
    Second latest = seconds.getLast();
    latest.finished++;
    finished++;
    if (isDeadLetter) {
      latest.dead++;
      dead++;
    }
    while (seconds.element().at < now - RECENT_SECONDS
        && finished - seconds.element().finished >= fewest) {
      Second oldest = seconds.remove();
      finished -= oldest.finished;
      dead -= oldest.dead;
    }
  }

  /** Whether the share is reached. Messages that have yet to come count as done. */
  public boolean reached() {
    return (double) dead / (double) Math.max(fewest, finished) >= max;
  }

  /** The counts, in words. */
  public String describe() {
    return "%d of the last %d messages became dead letters, which reaches maxDeadLetterShare (%s)"
        .formatted(dead, finished, max);
  }

  /** Forgets every message. */
  public void reset() {
    seconds.clear();
    finished = 0;
    dead = 0;
  }
}
