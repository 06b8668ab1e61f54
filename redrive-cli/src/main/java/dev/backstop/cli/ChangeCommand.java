package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Verdict;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that changes something: it says what, asks, and records who and why. */
abstract class ChangeCommand extends TriageCommand {
  /** For suggested commands. Pasted as it is, it counts as no reason. */
  static final String REASON = "--reason \"...\"";

  static final String NO_REASON = "no reason given";

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      order = 80,
      description = "Why, for the audit trail.")
  private @Nullable String reason;

  @Option(
      names = {"-y", "--yes"},
      order = 81,
      description = "Go ahead without asking.")
  private boolean yes;

  private @Nullable BufferedReader answers;

  /** Whether a reason may be left out, because the change makes no judgement and loses nothing. */
  boolean reasonIsOptional() {
    return false;
  }

  @Override
  final Screen screenBesideJson() {
    return yes ? Screen.none() : host().screen(host().err());
  }

  final Operator operator() {
    return triage().as(shared().operator());
  }

  /**
   * An operator who changes exactly what the prompt showed. With {@code --yes} nobody was asked,
   * and a script means whatever matches.
   */
  final Operator operator(String fingerprint) {
    return yes ? operator() : operator().onlyIfUnchanged(fingerprint);
  }

  final boolean canBeConfirmed() {
    return yes || host().terminal();
  }

  /** Returns the reason once the change is agreed to, and throws if it is not. */
  final String confirm(String question) throws IOException {
    String why = reason == null || reason.equals("...") ? "" : reason.strip();
    if (why.isEmpty() && reasonIsOptional()) {
      why = NO_REASON;
    }
    if (why.isEmpty() && host().terminal() && !yes) {
      why = ask("Why? It goes in the audit trail:");
    }
    if (why.isEmpty()) {
      throw CommandErrors.invalid(
          "Nothing was changed: this needs a reason for the audit trail. Add --reason TEXT.");
    }
    if (!canBeConfirmed()) {
      throw CommandErrors.refused(
          "Nothing was changed: there is no terminal to ask on. Add --yes to go ahead.");
    }
    if (!yes && !ask(question + " [y/N]").matches("(?i)y|yes")) {
      throw CommandErrors.refused("Nothing was changed.");
    }
    screen().flush();
    return why;
  }

  final void done(Action action, long changed, String sentence) {
    json(new JsonObject().put("action", action.label()).put("changed", changed));
    screen().say(changed == 0 ? Style.CAUTION : Style.GOOD, sentence);
  }

  /** Names the ids that are not those of dead letters, and fails if nothing else matches. */
  final void warnOfMissingIds(Filter filter, boolean nothingMatches) {
    warnOfMissingIds(MissingIds.explain(triage(), filter), nothingMatches);
  }

  final void warnOfMissingIds(List<String> missing, boolean nothingMatches) {
    if (nothingMatches && !missing.isEmpty()) {
      throw CommandErrors.notFound(missing.get(0));
    }
    missing.forEach(this::warn);
  }

  /** Reports a change to one dead letter, and where that leaves it. */
  final void changedOne(Action action, long id, String sentence) {
    Verdict verdict = triage().show(id).deadLetter().verdict();
    screen().blank();
    done(action, 1, sentence + " Its verdict is now " + verdict.label() + ".");
    if (verdict == Verdict.SAFE) {
      next("To replay it", "redrive --id " + id, "--wait");
    } else {
      next("To see what else it needs", "show " + id);
    }
  }

  private String ask(String question) throws IOException {
    if (answers == null) {
      answers = new BufferedReader(new InputStreamReader(host().in(), UTF_8));
    }
    screen().ask(question);
    return Objects.toString(answers.readLine(), "").strip();
  }
}
