package dev.backstop.postgres.internal.triage;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Page;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Standing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads what rehearsals and reconciliations have found. */
final class ReplayReports {
  private ReplayReports() {}

  static Rehearsal rehearsal(Transaction tx, long id) throws SQLException {
    Redrive progress = find(tx, id, Redrive.Kind.REHEARSAL);
    List<Rehearsal.Group> failures = new ArrayList<>();
    List<Rehearsal.Group> inconclusives = new ArrayList<>();
    tx.sql("rehearsals.groups")
        .bind("redrive", id)
        .forEach(
            row ->
                (row.getString("state").equals("failed") ? failures : inconclusives)
                    .add(
                        new Rehearsal.Group(
                            row.getString("cause"),
                            row.getString("because"),
                            row.getLong("count"),
                            row.getLong("example_id"))));
    Map<String, Map<String, Long>> counts = counts(tx, id);
    List<Rehearsal.TableWrites> writes =
        counts.entrySet().stream()
            .filter(table -> table.getValue().containsKey("inserted"))
            .map(
                table ->
                    new Rehearsal.TableWrites(
                        table.getKey(),
                        table.getValue().getOrDefault("inserted", 0L),
                        table.getValue().getOrDefault("updated", 0L),
                        table.getValue().getOrDefault("deleted", 0L)))
            .toList();
    long fixed = tx.sql("replays.report").bind("redrive", id).one(row -> row.getLong("changed"));
    return new Rehearsal(
        progress,
        fixed,
        List.copyOf(failures),
        List.copyOf(inconclusives),
        writes,
        only("published", counts));
  }

  static Reconciliation reconciliation(Transaction tx, long id) throws SQLException {
    Redrive progress = find(tx, id, Redrive.Kind.RECONCILIATION);
    Map<String, Long> byLabel = only("records", counts(tx, id));
    Map<Standing, Long> counts = new EnumMap<>(Standing.class);
    Stream.of(Standing.values())
        .forEach(standing -> counts.put(standing, byLabel.getOrDefault(standing.label(), 0L)));
    List<String> cautions = cautions(tx, id).orElse(List.of());
    return tx.sql("replays.report")
        .bind("redrive", id)
        .one(
            row ->
                new Reconciliation(
                    progress,
                    Columns.instant(row, "since"),
                    Columns.instantOrNull(row, "until"),
                    row.getBoolean("repairs"),
                    Collections.unmodifiableMap(counts),
                    row.getLong("changed"),
                    cautions));
  }

  static Page<Origin> missing(Transaction tx, long id, long after, int limit) throws SQLException {
    find(tx, id, Redrive.Kind.RECONCILIATION);
    List<Map.Entry<Long, Origin>> rows =
        tx.sql("reconciliations.missing")
            .bind("redrive", id)
            .bind("after", after)
            .bind("limit", Pages.size(limit) + 1)
            .list(
                row -> Map.entry(row.getLong("message_id"), Origin.parse(row.getString("origin"))));
    Page<Map.Entry<Long, Origin>> page = Pages.cut(rows, limit, Map.Entry::getKey);
    return new Page<>(page.items().stream().map(Map.Entry::getValue).toList(), page.next());
  }

  /** Empty until an instance has found the replay's range. */
  static Optional<List<String>> cautions(Transaction tx, long id) throws SQLException {
    return tx
        .sql("replays.report")
        .bind("redrive", id)
        .list(
            row ->
                row.getArray("cautions") == null
                    ? Optional.<List<String>>empty()
                    : Optional.of(Columns.texts(row, "cautions")))
        .stream()
        .flatMap(Optional::stream)
        .findAny();
  }

  private static Redrive find(Transaction tx, long id, Redrive.Kind kind) throws SQLException {
    Redrive found = Redrives.find(tx, id);
    if (found.kind() != kind) {
      throw TriageErrors.notFound(
          "replay %d is a %s, not a %s", id, found.kind().label(), kind.label());
    }
    return found;
  }

  /** By name, and then by what is counted. */
  private static Map<String, Map<String, Long>> counts(Transaction tx, long id)
      throws SQLException {
    Map<String, Map<String, Long>> counts = new TreeMap<>();
    tx.sql("replays.counts")
        .bind("redrive", id)
        .forEach(
            row ->
                counts
                    .computeIfAbsent(row.getString("name"), name -> new HashMap<>())
                    .put(row.getString("what"), row.getLong("count")));
    return counts;
  }

  private static Map<String, Long> only(String what, Map<String, Map<String, Long>> counts) {
    Map<String, Long> byName = new TreeMap<>();
    counts.forEach(
        (name, each) ->
            Optional.ofNullable(each.get(what)).ifPresent(count -> byName.put(name, count)));
    return Collections.unmodifiableMap(byName);
  }
}
