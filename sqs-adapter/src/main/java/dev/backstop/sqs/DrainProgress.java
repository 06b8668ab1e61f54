package dev.backstop.sqs;

import java.time.Duration;

/**
 * Decides when an import has emptied its queue. One empty reply proves nothing, since a receive can
 * miss messages; nor does SQS's count alone, which can lag by a minute. So they must agree.
 *
 * <p>Every time is counted from the start of the import.
 */
final class DrainProgress {
  enum Next {
    RECEIVE,
    FINISH,
    /** SQS counts messages that it will not hand over. */
    GIVE_UP
  }

  /** For how long the messages of an import that is killed stay invisible. */
  static final Duration VISIBILITY = Duration.ofSeconds(30);

  private static final Duration COUNT_LAG = Duration.ofMinutes(1);
  private static final Duration PATIENCE = VISIBILITY.plus(COUNT_LAG);
  private static final int AGREEMENTS = 3;

  /** How far to read past the first count; a queue that keeps filling still ends. */
  private static final int COUNT_MARGIN = 10_000;

  private long budget;
  private int agreements;
  private Duration lastMessageAt = Duration.ZERO;

  DrainProgress(long countAtStart) {
    budget = countAtStart + COUNT_MARGIN;
  }

  Next afterMessages(int messages, Duration now) {
    budget -= messages;
    agreements = 0;
    lastMessageAt = now;
    return budget > 0 ? Next.RECEIVE : Next.FINISH;
  }

  /** {@code count} is of all messages: visible, in flight and delayed. */
  Next afterEmptyReply(long count, Duration now) {
    if (count > 0) {
      agreements = 0;
      return now.minus(lastMessageAt).compareTo(PATIENCE) > 0 ? Next.GIVE_UP : Next.RECEIVE;
    }
    // Past its lag the count covers all that was there at the start. Without this, a trickle of
    // new messages would keep the import going.
    boolean countIsSure = now.compareTo(COUNT_LAG) > 0;
    return ++agreements >= AGREEMENTS || countIsSure ? Next.FINISH : Next.RECEIVE;
  }
}
