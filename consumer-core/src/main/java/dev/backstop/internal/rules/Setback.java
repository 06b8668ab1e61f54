package dev.backstop.internal.rules;

/** Why a shared transaction did not commit all the messages that it could have. */
public enum Setback {
  /** It waited too long for a lock, or lost a deadlock or a race to serialize. */
  LOCK_CONFLICT("they get in the way of each other's locks"),
  /** A handler was to make a protected call. */
  CALL("many handlers make protected calls"),
  /** A message did something that only the end of a transaction keeps from the next. */
  OWN_TRANSACTION("many messages do something that needs a transaction of their own"),
  /** A copy of one of its messages had committed first. */
  DUPLICATE("many messages turn out to be duplicates"),
  /** A handler did not succeed, or its writes did not. */
  FAILURE("many messages fail, are deferred or are ignored by their handler");

  private final String often;

  Setback(String often) {
    this.often = often;
  }

  /** Why shared transactions are given up for a while, if this was the last setback. */
  public String often() {
    return often;
  }
}
