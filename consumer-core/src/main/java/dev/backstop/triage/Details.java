package dev.backstop.triage;

import dev.backstop.FailureKind;
import dev.backstop.Header;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a dead letter but its payload.
 *
 * @param obstacles all that keeps it from being redriven; empty if nothing does
 * @param timestamp the broker's
 * @param storedAt when it was first parked or dead, from which the replay window counts
 * @param payloadSize of the original, in bytes; empty for a tombstone
 * @param history its latest attempts, the oldest first
 */
public record Details(
    DeadLetter deadLetter,
    List<Obstacle> obstacles,
    List<Risk> acceptedRisks,
    List<Header> headers,
    Instant timestamp,
    Instant storedAt,
    OptionalInt payloadSize,
    String stackTrace,
    List<Attempt> history,
    List<Step> steps) {

  /**
   * One reason for a verdict.
   *
   * @param reason in words
   * @param remedy in words, naming the operations as the CLI does
   * @param action the operation that clears it
   * @param risk the risk that it is, if it is one
   */
  public record Obstacle(String reason, String remedy, Action action, @Nullable Risk risk) {}

  /**
   * A failed attempt, and the instance that made it.
   *
   * @param version what that instance gave as its {@code version}, or null
   */
  public record Attempt(
      int attempt,
      Instant failedAt,
      FailureKind kind,
      String reason,
      String instance,
      @Nullable String version) {
    /** An attempt by an instance that gave no version. */
    public Attempt(
        int attempt, Instant failedAt, FailureKind kind, String reason, String instance) {
      this(attempt, failedAt, kind, reason, instance, null);
    }
  }

  /**
   * An at-most-once step that was begun.
   *
   * @param inDoubt false if it is known to have happened
   * @param deadline until when the call may be under way
   * @param resultJson what it returned, or null; as sensitive as a payload
   */
  public record Step(
      String name,
      boolean inDoubt,
      String instance,
      Instant startedAt,
      Instant deadline,
      @Nullable String resultJson) {}
}
