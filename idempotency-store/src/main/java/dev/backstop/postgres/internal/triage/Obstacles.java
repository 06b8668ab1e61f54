package dev.backstop.postgres.internal.triage;

import dev.backstop.spi.UnusableResult;
import dev.backstop.triage.Action;
import dev.backstop.triage.Details;
import dev.backstop.triage.Details.Obstacle;
import dev.backstop.triage.Risk;
import java.util.List;
import java.util.stream.Stream;

/** Puts into words what keeps a dead letter from being redriven. */
final class Obstacles {
  static final Obstacle NEEDS_FIX =
      new Obstacle(
          "it would fail the same way again",
          "deploy a fix and 'mark-fixed' its cause, or 'edit' its payload",
          Action.MARK_FIXED,
          null);
  static final Obstacle CAPPED =
      new Obstacle(
          "it was redriven as many times as its consumer allows",
          "find out why it keeps failing, then 'lift-cap' or 'discard' it",
          Action.LIFT_CAP,
          null);

  private static final Obstacle UNREAD =
      new Obstacle(
          "no live instance reads its topic or queue",
          "start an instance that does; or 'export', 'discard' and 'import' it, after which any instance runs it",
          Action.IMPORT,
          null);

  /** The labels of the {@code obstacles} statement, the gravest first. */
  static final List<String> LABELS =
      Stream.concat(
              Stream.of(Risk.values()).map(Risk::label), Stream.of("needs-fix", "capped", "unread"))
          .toList();

  private Obstacles() {}

  static Obstacle ofLabel(String label) {
    return switch (label) {
      case "needs-fix" -> NEEDS_FIX;
      case "capped" -> CAPPED;
      case "unread" -> UNREAD;
      default -> of(Risk.ofLabel(label), "");
    };
  }

  /** What a dead letter needs that would fail again for this reason. */
  static Obstacle needsFix(String reason, List<Details.Step> steps) {
    return steps.stream()
        .filter(step -> !step.inDoubt() && UnusableResult.isIn(reason, step.name()))
        .findFirst()
        .map(
            step ->
                new Obstacle(
                    "the handler cannot use the recorded result of step '%s'"
                        .formatted(step.name()),
                    "'resolve' the step again, with the result that the handler expects",
                    Action.RESOLVE,
                    null))
        .orElse(NEEDS_FIX);
  }

  /** A risk, with any {@code particulars} that one dead letter has of it. */
  static Obstacle of(Risk risk, String particulars) {
    String reason = risk.description() + (particulars.isEmpty() ? "" : ": " + particulars);
    return risk == Risk.IN_DOUBT
        ? new Obstacle(
            reason,
            "ask the other system what happened, then 'resolve' the step",
            Action.RESOLVE,
            risk)
        : new Obstacle(
            reason,
            "'approve --accept %s' if it should run anyway, or 'discard' it"
                .formatted(risk.label()),
            Action.APPROVE,
            risk);
  }
}
