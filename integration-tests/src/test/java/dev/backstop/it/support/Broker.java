package dev.backstop.it.support;

/** What one suite runs against. */
public enum Broker {
  KAFKA,
  SQS_STANDARD,
  SQS_FIFO;

  public boolean ordered() {
    return this != SQS_STANDARD;
  }
}
