package dev.backstop.internal.rules;

import dev.backstop.spi.Inbound;

/**
 * Finds the message that kills the JVM. When a lease expires, the store gives a strike to each
 * message that was read under it. From then on a message runs alone, and only a death during its
 * own run adds a strike.
 */
public final class CrashSuspects {
  /** One for being near a death, and one for each of two deaths alone. */
  private static final int STRIKES_OF_A_KILLER = 3;

  private CrashSuspects() {}

  /** Whether the message must run with nothing else running in the JVM. */
  public static boolean isSuspect(Inbound message) {
    return message.history().strikes() > 0;
  }

  /** Whether the message is known to kill the JVM, and must not run again. */
  static boolean isKiller(Inbound message) {
    return message.history().strikes() >= STRIKES_OF_A_KILLER;
  }

  /** Whether it may be decoded with others: it has neither killed a JVM nor failed a decoder. */
  public static boolean mayShareDecoder(Inbound message) {
    Inbound.History history = message.history();
    return !isSuspect(message) && (history.inboxHash() != null || history.attempts() == 0);
  }
}
