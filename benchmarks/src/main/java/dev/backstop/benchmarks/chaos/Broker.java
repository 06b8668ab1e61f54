package dev.backstop.benchmarks.chaos;

import java.util.stream.Stream;

/** A broker under test. Its label also names its consumer. */
enum Broker {
  KAFKA("kafka"),
  SQS_FIFO("sqs-fifo");

  private final String label;

  Broker(String label) {
    this.label = label;
  }

  static Broker of(String label) {
    return Stream.of(values())
        .filter(broker -> broker.label.equals(label))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("unknown broker " + label));
  }

  /** Whether its messages can be read again, to reconcile or reprocess them. */
  boolean rereads() {
    return this == KAFKA;
  }

  String label() {
    return label;
  }
}
