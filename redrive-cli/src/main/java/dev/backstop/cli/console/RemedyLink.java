package dev.backstop.cli.console;

import dev.backstop.triage.Action;
import dev.backstop.triage.Details;
import dev.backstop.triage.Plan;
import java.util.Optional;

/** The link that clears one reason not to redrive. */
record RemedyLink(String text, String href) {
  /**
   * The remedy for some of the selected dead letters.
   *
   * @param label as in {@link Plan.Skip#label()}
   */
  static Optional<RemedyLink> of(String label, Selection selection) {
    return Optional.ofNullable(
        switch (label) {
          case "needs-fix" ->
              new RemedyLink("Mark fixed", selection.at(BulkChange.MARK_FIXED.path()));
          case "capped" -> new RemedyLink("Lift cap", selection.at(BulkChange.LIFT_CAP.path()));
          case "in-doubt" ->
              new RemedyLink(
                  "Resolve",
                  selection.get("id").isEmpty()
                      ? selection.with("verdict", "unsafe").home()
                      : selection.home() + "#steps");
          case "limit", "unread" -> null;
          default ->
              new RemedyLink(
                  "Approve", selection.with("accept", label).at(BulkChange.APPROVE.path()));
        });
  }

  /** The same, but a fix is to be proved if the consumer can rehearse. */
  static Optional<RemedyLink> of(String label, Selection selection, boolean canRehearse) {
    return canRehearse && label.equals("needs-fix")
        ? Optional.of(new RemedyLink("Rehearse", selection.at("/rehearse")))
        : of(label, selection);
  }

  /** The obstacle's remedy in the words of the buttons, not those of the commands. */
  static String advice(Details.Obstacle obstacle, boolean canRehearse) {
    return switch (obstacle.action()) {
      case MARK_FIXED ->
          "Deploy a fix and %s, or edit its payload."
              .formatted(canRehearse ? "rehearse it" : "mark it fixed");
      case APPROVE -> "Approve it if it should run anyway, or discard it.";
      case RESOLVE ->
          obstacle.risk() == null
              ? "Give the step the result that the handler expects."
              : "Ask the other system what happened, then resolve the step.";
      case LIFT_CAP -> "Find out why it keeps failing, then lift the cap or discard it.";
      default -> obstacle.remedy();
    };
  }

  static Optional<RemedyLink> of(
      Details.Obstacle obstacle, Selection selection, boolean canRehearse) {
    if (obstacle.risk() != null) {
      return of(obstacle.risk().label(), selection);
    }
    if (obstacle.action() == Action.RESOLVE) {
      return Optional.of(new RemedyLink("Correct the result", selection.home() + "#steps"));
    }
    return of(
        obstacle.action() == Action.LIFT_CAP ? "capped" : "needs-fix", selection, canRehearse);
  }
}
