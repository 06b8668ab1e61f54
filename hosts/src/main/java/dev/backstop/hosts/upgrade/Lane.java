package dev.backstop.hosts.upgrade;

import java.util.Locale;

/** The consumers of {@code hosts/applications/upgrade/consumer.yaml}, each with its own traffic. */
enum Lane {
  KAFKA_BY_ID,
  KAFKA_BY_ORIGIN,
  SQS_BY_ID;

  /** Also the name of its topic. */
  String consumer() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean onKafka() {
    return this != SQS_BY_ID;
  }

  boolean knowsProducersCopies() {
    return this != KAFKA_BY_ORIGIN;
  }

  /** Otherwise later messages pass a dead letter, as they are meant to. */
  boolean waitsBehindDeadLetters() {
    return this != KAFKA_BY_ID;
  }
}
