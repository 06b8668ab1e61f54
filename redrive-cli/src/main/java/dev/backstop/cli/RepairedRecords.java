package dev.backstop.cli;

import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Search;
import dev.backstop.triage.Triage;
import java.util.Optional;

/** Finds the dead letters that a reconciliation's repair has stored, for commands and pages. */
public final class RepairedRecords {
  private static final int TRIED = 5;

  private RepairedRecords() {}

  /** Their cause, which sets them apart from other imports. Empty if the first few are gone. */
  public static Optional<String> cause(Triage triage, Redrive reconciliation) {
    return triage.missing(reconciliation.id(), 0, TRIED).items().stream()
        .flatMap(
            origin -> triage.find(reconciliation.consumer(), new Search.ByOrigin(origin)).stream())
        .flatMap(found -> found.deadLetters().stream())
        .map(DeadLetter::cause)
        .findFirst();
  }
}
