package dev.backstop.cli;

import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.LocalSqs;

/** One of each server for all tests, started when first needed and stopped with the JVM. */
public final class Servers {
  private static LocalPostgres postgres;
  private static LocalKafka kafka;
  private static LocalSqs sqs;

  private Servers() {}

  public static synchronized LocalPostgres postgres() {
    if (postgres == null) {
      postgres = LocalPostgres.start();
    }
    return postgres;
  }

  public static synchronized LocalKafka kafka() {
    if (kafka == null) {
      kafka = LocalKafka.start();
    }
    return kafka;
  }

  static synchronized LocalSqs sqs() {
    if (sqs == null) {
      sqs = LocalSqs.start();
    }
    return sqs;
  }
}
