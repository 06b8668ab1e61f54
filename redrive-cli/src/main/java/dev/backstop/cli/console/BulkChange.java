package dev.backstop.cli.console;

import static java.util.Objects.requireNonNull;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Risk;
import org.jspecify.annotations.Nullable;

/** A change to all the dead letters of a selection, and the words that ask for it. */
enum BulkChange {
  MARK_FIXED(
      Action.MARK_FIXED,
      "Mark %s fixed",
      "Marked %s fixed.",
      "Do this once the fix is deployed. It covers the failures so far, not later ones. Nothing runs until you redrive.",
      "What was fixed, and in which release?"),
  WITHDRAW_FIX(
      Action.WITHDRAW_FIX,
      "Withdraw the fix from %s",
      "Withdrew the fix from %s.",
      "They need a fix again, so no redrive takes them. That includes any that are parked in a redrive, unless an instance has taken them already. Edited ones keep their payloads.",
      "Why is it not fixed after all?"),
  APPROVE(
      Action.APPROVE,
      "Approve %s",
      "Approved %s.",
      "You accept this one risk, and no other. Nothing runs until you redrive.",
      "Why is it harmless to run them anyway?"),
  LIFT_CAP(
      Action.LIFT_CAP,
      "Lift the cap on %s",
      "Lifted the cap on %s.",
      "They were redriven as often as their consumer allows. This gives them as many redrives again.",
      "Why should another redrive go better?"),
  DISCARD(
      Action.DISCARD,
      "Discard %s",
      "Discarded %s.",
      "They are deleted and never processed; a redelivery counts as a duplicate. This cannot be undone. To keep a copy, run redrive-cli export first.",
      "Why are they not needed?");

  final Action action;
  private final String button;
  private final String notice;
  final String consequence;
  final String question;

  BulkChange(Action action, String button, String notice, String consequence, String question) {
    this.action = action;
    this.button = button;
    this.notice = notice;
    this.consequence = consequence;
    this.question = question;
  }

  String path() {
    return "/" + action.label();
  }

  String title() {
    return PageFormat.heading(action.label());
  }

  String button(long count) {
    return button.formatted(HumanFormat.count(count, "dead letter"));
  }

  String notice(long count) {
    return notice.formatted(HumanFormat.count(count, "dead letter"));
  }

  long apply(Operator operator, Filter filter, @Nullable Risk risk, String reason) {
    return switch (this) {
      case MARK_FIXED -> operator.markFixed(filter, reason);
      case WITHDRAW_FIX -> operator.withdrawFix(filter, reason);
      case APPROVE -> operator.approve(filter, requireNonNull(risk), reason);
      case LIFT_CAP -> operator.liftCap(filter, reason);
      case DISCARD -> operator.discard(filter, reason);
    };
  }
}
