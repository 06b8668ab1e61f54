package dev.backstop.benchmarks.chaos;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One message of the load. It tells the handler how to behave.
 *
 * @param id its idempotency key; ids rise in the order that a key's events reach the broker
 * @param failures how many attempts fail as transient, after they have written and published
 * @param refund whether it travels on the second topic, which only new releases read
 * @param deferUntil in milliseconds since 1970; 0 unless it is deferred
 * @param notBefore likewise, for what it publishes; 0 unless that is a timer
 */
record Event(
    long id,
    String key,
    Poison poison,
    Charge charge,
    int failures,
    int workMillis,
    boolean ownTransaction,
    boolean publishes,
    boolean refund,
    long deferUntil,
    long notBefore) {

  /** Why an event becomes a dead letter. */
  enum Poison {
    NONE,
    PERMANENT,
    UNDECODABLE,
    ALWAYS_FAILS,
    /** Its first attempt fails for good. A redrive applies it. */
    UNTIL_REDRIVEN,
    /** It fails in each release that lacks the fix, and nobody marks it fixed. */
    UNTIL_FIXED
  }

  /** Whether the handler calls the endpoint, and what the endpoint does. */
  enum Charge {
    NONE,
    ANSWERED,
    /** It charges and hangs up, and every lookup fails. */
    UNANSWERED,
    /** It charges and hangs up, and a lookup finds the charge. */
    FOUND_AT_ONCE,
    /** The same, but lookups find it only after a while, when the event is a dead letter. */
    FOUND_LATER,
    /** It hangs up without a charge. */
    DROPPED
  }

  /** Whether the handler throws in this release, however often it is tried. */
  boolean alwaysFailsIn(Release release) {
    return switch (poison) {
      case NONE, UNTIL_REDRIVEN -> false;
      case UNTIL_FIXED -> !release.hasFix();
      case PERMANENT, UNDECODABLE, ALWAYS_FAILS -> true;
    };
  }

  /**
   * Whether the endpoint answers lookups of it. For half of the ordinary charges it does not, so
   * that kills still leave some in doubt.
   */
  boolean canBeLookedUp() {
    return charge == Charge.ANSWERED ? id % 2 == 0 : charge != Charge.UNANSWERED;
  }

  /** Whether its handler can never learn of a charge, once the endpoint has had a request. */
  boolean staysInDoubt() {
    return charge == Charge.UNANSWERED || charge == Charge.DROPPED;
  }

  String topic() {
    return refund ? Channel.REFUNDS : Channel.IN;
  }

  /** What it publishes, if it does, in this run of the handler. */
  Publication publication(long run) {
    return new Publication(id, run, key, notBefore);
  }

  String payload() {
    return Stream.of(
            id,
            key,
            poison,
            charge,
            failures,
            workMillis,
            ownTransaction,
            publishes,
            refund,
            deferUntil,
            notBefore)
        .map(String::valueOf)
        .collect(Collectors.joining(" "));
  }

  static Event parse(String payload) {
    String[] fields = payload.split(" ", -1);
    return new Event(
        Long.parseLong(fields[0]),
        fields[1],
        Poison.valueOf(fields[2]),
        Charge.valueOf(fields[3]),
        Integer.parseInt(fields[4]),
        Integer.parseInt(fields[5]),
        Boolean.parseBoolean(fields[6]),
        Boolean.parseBoolean(fields[7]),
        Boolean.parseBoolean(fields[8]),
        Long.parseLong(fields[9]),
        Long.parseLong(fields[10]));
  }
}
