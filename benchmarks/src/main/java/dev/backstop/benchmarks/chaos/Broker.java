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

  String label() {
    return label;
  }
}
