package dev.backstop.kafka;

import org.jspecify.annotations.Nullable;

/** Kafka's clients throw a broker's error bare in one place and wrapped in another. */
final class KafkaCauses {
  private KafkaCauses() {}

  /** The failure or the first of its causes that has this type. */
  static <T extends Throwable> @Nullable T find(Throwable failure, Class<T> type) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return type.cast(cause);
      }
    }
    return null;
  }
}
