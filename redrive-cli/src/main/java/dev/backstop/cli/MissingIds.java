package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Says why ids that a person gave are not those of dead letters, for commands and pages alike. */
public final class MissingIds {
  private static final int MAX_EXPLAINED = 5;

  private MissingIds() {}

  /** For a change. The withdrawal of a fix reaches parked messages too. */
  public static List<String> explain(Triage triage, Filter filter, Action change) {
    if (change != Action.WITHDRAW_FIX || filter.ids().isEmpty()) {
      return explain(triage, filter);
    }
    Set<Long> ids = new TreeSet<>(filter.ids().get());
    triage
        .listParked(Filter.all().ids(ids), 0, Filter.MAX_IDS)
        .items()
        .forEach(parked -> ids.remove(parked.id()));
    return explain(triage, filter.ids(ids));
  }

  /** A sentence for each of the first few. Empty if the filter has no such id. */
  public static List<String> explain(Triage triage, Filter filter) {
    Set<Long> missing = new TreeSet<>(filter.ids().orElse(List.of()));
    if (!missing.isEmpty()) {
      triage.forEach(Filter.all().ids(missing), letter -> missing.remove(letter.id()));
    }
    List<String> sentences = new ArrayList<>();
    missing.stream()
        .limit(MAX_EXPLAINED)
        .forEach(id -> whyNot(triage, id).ifPresent(sentences::add));
    if (missing.size() > MAX_EXPLAINED) {
      sentences.add(
          "Nor are "
              + HumanFormat.number(missing.size() - MAX_EXPLAINED)
              + " more of the ids dead letters.");
    }
    return sentences;
  }

  private static Optional<String> whyNot(Triage triage, long id) {
    try {
      triage.show(id);
      return Optional.empty();
    } catch (TriageException e) {
      if (e.problem() != TriageException.Problem.NOT_FOUND) {
        throw e;
      }
      return Optional.of(HumanFormat.sentence(String.valueOf(e.getMessage())));
    }
  }
}
