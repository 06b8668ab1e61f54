package dev.backstop.cli.console;

import dev.backstop.cli.text.Cautions;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ParkedTally;

/** A change to all the parked messages of a selection, and the words that ask for it. */
enum ParkedChange {
  RETRY(
      Action.RETRY,
      "Retry %s now",
      "Made %s due.",
      "Do this once the fix is deployed. Each key keeps its order, so those held behind them follow. A try that fails spends an attempt as usual.",
      "Why will they succeed now?"),
  GIVE_UP(
      Action.GIVE_UP,
      "Make dead letters of %s",
      "Made dead letters of %s.",
      "They then run only if they are redriven. Later messages of their keys overtake them, unless the consumer's ordering is key-blocking. "
          + Cautions.MAY_RUN_FIRST,
      "Why will they not succeed?");

  private final Action action;
  private final String button;
  private final String notice;
  final String consequence;
  final String question;

  ParkedChange(Action action, String button, String notice, String consequence, String question) {
    this.action = action;
    this.button = button;
    this.notice = notice;
    this.consequence = consequence;
    this.question = question;
  }

  String path() {
    return "/" + action.label();
  }

  String button(long count) {
    return button.formatted(HumanFormat.count(count, "parked message"));
  }

  String notice(long count) {
    return notice.formatted(HumanFormat.count(count, "parked message"));
  }

  /** How many of the tallied messages it would change. */
  long count(ParkedTally tally) {
    return this == RETRY ? tally.awaitingRetry() : tally.total();
  }

  long apply(Operator operator, Filter filter, String reason) {
    return this == RETRY ? operator.retry(filter, reason) : operator.giveUp(filter, reason);
  }
}
