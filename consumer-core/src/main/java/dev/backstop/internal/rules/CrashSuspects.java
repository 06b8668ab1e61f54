package dev.backstop.internal.rules;

import dev.backstop.spi.Inbound;

/**
 * Finds the message that kills the JVM, in four deaths.
 *
 * <ol>
 *   <li>Every message that the dead instance held becomes <em>watched</em>: from now on the store
 *       is told before it starts. Other messages are spared that cost.
 *   <li>Each watched message that had started gets a strike, and is a <em>suspect</em>.
 *   <li>Suspects run one at a time, beside other messages, so only one gets a second strike.
 *   <li>That one runs with the JVM to itself. A third strike makes it a dead letter.
 * </ol>
 */
public final class CrashSuspects {
  private static final int STRIKES_TO_RUN_ALONE = 2;
  private static final int STRIKES_OF_A_KILLER = 3;

  private CrashSuspects() {}

  /** Whether the store must know that the message has started, before any user code sees it. */
  public static boolean isWatched(Inbound message) {
    return message.history().watched() || isSuspect(message);
  }

  /** Whether the message was running when a JVM died, and must not run beside another suspect. */
  public static boolean isSuspect(Inbound message) {
    return message.history().strikes() > 0;
  }

  /** Whether the message must run with nothing else running in the JVM. */
  public static boolean mustRunAlone(Inbound message) {
    return message.history().strikes() >= STRIKES_TO_RUN_ALONE;
  }

  /** Whether the message is known to kill the JVM, and must not run again. */
  static boolean isKiller(Inbound message) {
    return message.history().strikes() >= STRIKES_OF_A_KILLER;
  }

  /** Whether it may be decoded with others: it is not watched, and has not failed a decoder. */
  public static boolean mayShareDecoder(Inbound message) {
    Inbound.History history = message.history();
    return !isWatched(message) && (history.inboxHash() != null || history.attempts() == 0);
  }
}
