package dev.backstop.hosts.upgrade;

/** One message. Ids rise in the order of sending. */
record Payment(long id, Lane lane, String account, Fate fate) {
  /** In every payload and every exception. */
  static final String CARD = "4111111111111111";

  /** What the handler does with it. */
  enum Fate {
    APPLIED,
    /** It makes a call with an idempotency key, fails twice, and then publishes. */
    RETRIED,
    /** It takes an at-most-once step, and fails once. */
    CHARGED,
    /** It is a dead letter until the table {@code fixed} covers it. */
    REJECTED
  }

  String json() {
    return """
        {"id":%d,"consumer":"%s","account":"%s","fate":"%s","card":"%s"}"""
        .formatted(id, lane.consumer(), account, fate, CARD);
  }
}
