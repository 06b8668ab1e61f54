package dev.backstop;

import dev.backstop.internal.common.Settings;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.SettingValues;
import dev.backstop.spi.Source;
import java.time.Duration;

/**
 * Refuses a consumer's settings that cannot hold together. Each message starts with a setting's
 * name, by which the service finds the line to blame.
 */
final class Contradictions {
  private Contradictions() {}

  static void refuse(SettingValues values, Source from, Settings.Code<?> code) {
    refuseInOrder(values, from, code);
    refuseInTime(values, code);
    refuseInCapacity(values, code);
    check(
        from.rereads() || !values.get(PlainSettings.REPROCESSABLE),
        "reprocessable needs Kafka, since SQS deletes what it has delivered; drop it");
    check(
        code.conflictDigest() == null || code.idempotencyKey() != null,
        "conflictDigest needs an idempotencyKey: messages that are identified by their origin cannot conflict");
  }

  private static void refuseInOrder(SettingValues values, Source from, Settings.Code<?> code) {
    Ordering order = values.get(PlainSettings.ORDERING);
    WhenOvertaken whenOvertaken = values.get(PlainSettings.WHEN_OVERTAKEN);
    check(
        order == Ordering.NONE || from.ordered(),
        "ordering (%s) needs Kafka or a FIFO queue, since a standard queue has no order; use NONE"
            .formatted(order));
    check(
        whenOvertaken == WhenOvertaken.UNSAFE || order == Ordering.KEY,
        "whenOvertaken (%s) has no effect with ordering %s, where nothing is overtaken; drop it or use KEY"
            .formatted(whenOvertaken, order));
    check(
        code.orderingKey() == null || order == Ordering.NONE,
        "orderingKey contradicts ordering (%s), which follows the broker's own key; drop it, or set ordering to NONE"
            .formatted(order));
  }

  private static void refuseInTime(SettingValues values, Settings.Code<?> code) {
    Duration window = values.get(PlainSettings.REPLAY_WINDOW);
    Duration retention = values.get(PlainSettings.RETENTION);
    check(
        window.compareTo(retention) <= 0,
        "replayWindow (%s) must not exceed retention (%s), or a redrive could repeat a forgotten message"
            .formatted(window, retention));
    Duration expireAfter = values.find(PlainSettings.EXPIRE_AFTER);
    if (expireAfter != null && code.handling() instanceof Settings.Batching<?> batching) {
      check(
          batching.maxWait().compareTo(expireAfter) < 0,
          "expireAfter (%s) must be longer than the batch's maxWait (%s), or messages would expire while their batch fills"
              .formatted(expireAfter, batching.maxWait()));
    }
  }

  private static void refuseInCapacity(SettingValues values, Settings.Code<?> code) {
    int concurrency = values.get(PlainSettings.CONCURRENCY);
    int maxInFlight = values.get(PlainSettings.MAX_IN_FLIGHT);
    check(
        concurrency <= maxInFlight,
        "concurrency (%d) must not exceed maxInFlight (%d), or handlers would stand idle"
            .formatted(concurrency, maxInFlight));
    int sharing = values.get(PlainSettings.MESSAGES_PER_TRANSACTION);
    check(
        sharing <= maxInFlight,
        "messagesPerTransaction (%d) must not exceed maxInFlight (%d), or no transaction could fill"
            .formatted(sharing, maxInFlight));
    if (code.handling() instanceof Settings.Batching<?> batching) {
      check(
          sharing == 1,
          "messagesPerTransaction has no effect on a batch handler, whose batch is its transaction; drop it");
      check(
          batching.maxSize() <= maxInFlight,
          "maxInFlight (%d) must be at least the batch's maxSize (%d), or no batch could fill"
              .formatted(maxInFlight, batching.maxSize()));
    }
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
