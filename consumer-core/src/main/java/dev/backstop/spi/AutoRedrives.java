package dev.backstop.spi;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The replays that a consumer orders for itself. Each takes only safe dead letters, and none that
 * would pass an earlier one of its key. Instances may call these at the same time.
 */
public interface AutoRedrives {
  /**
   * If this instance's version is the newest, starts a rehearsal of the dead letters that failed
   * for want of a fix, and that it has neither failed nor been rehearsed on. It holds their keys.
   *
   * @return whether it started one
   */
  boolean rehearseUntried();

  /** The causes of the dead letters that need no fix, unless one is being retried now. */
  List<Retryable> retryable();

  /**
   * Starts a redrive of the cause's dead letters that failed at least this long ago.
   *
   * @param probe whether to take only one
   * @return whether it started one
   */
  boolean retry(Retryable cause, Duration failedBefore, boolean probe);

  /**
   * A cause, and how its automatic redrives have gone.
   *
   * @param sinceOldest the time since the first of its dead letters failed
   * @param lastRedriveId zero if it has had none
   * @param fruitless how many of the latest, within a day, applied nothing or met failures
   * @param sinceLast the time since the latest ended; null if it has had none
   */
  record Retryable(
      String cause,
      Duration sinceOldest,
      long lastRedriveId,
      int fruitless,
      @Nullable Duration sinceLast) {}
}
