package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.replay.RedriveEngine;
import dev.backstop.postgres.internal.replay.RedriveRows;
import dev.backstop.triage.Action;
import dev.backstop.triage.Details.Obstacle;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Plan;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Redrive.State;
import dev.backstop.triage.RedriveOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans, confirms, cancels and reads redrives. {@link RedriveEngine} carries them out. */
final class Redrives {
  private static final String NO_OBSTACLE = "";

  private Redrives() {}

  static Plan dryRun(Transaction tx, Filter filter, RedriveOptions options) throws SQLException {
    String consumer = soleConsumer(tx, filter);
    Map<String, Long> counts =
        consumer == null
            ? Map.of()
            : counts(
                FilteredSql.call(tx, "filtered.dry_run", filter.consumer(consumer))
                    .bindTexts("unread", UnreadSources.of(tx, consumer)));
    return describe(tx, OptionalLong.empty(), consumer, counts, options);
  }

  static Plan plan(Transaction tx, String operator, Filter filter, RedriveOptions options)
      throws SQLException {
    String consumer = soleConsumer(tx, filter);
    if (consumer == null) {
      return describe(tx, OptionalLong.empty(), null, Map.of(), options);
    }
    Long limit = options.limit().isPresent() ? options.limit().getAsLong() : null;
    long id =
        RedriveRows.create(
            tx,
            KnownConsumer.named(tx, consumer).id(),
            Redrive.Kind.REDRIVE,
            null,
            operator,
            filter.toString(),
            options);
    Map<String, Long> counts =
        counts(
            FilteredSql.call(tx, "filtered.plan_items", filter.consumer(consumer))
                .bindTexts("unread", UnreadSources.of(tx, consumer))
                .bind("redrive", id)
                .bind("canary", options.canary())
                .bind("limit", limit));
    long total = selected(counts, options);
    if (total == 0) {
      tx.sql("redrives.delete").bind("redrive", id).update();
      return describe(tx, OptionalLong.empty(), consumer, counts, options);
    }
    tx.sql("redrives.set_total").bind("redrive", id).bind("total", total).update();
    return describe(tx, OptionalLong.of(id), consumer, counts, options);
  }

  static Redrive confirm(Transaction tx, String operator, long id, String reason)
      throws SQLException {
    Locked redrive = lock(tx, id);
    String checkedReason = TriageErrors.reason(reason);
    if (!redrive.started) {
      if (redrive.state.ended() || redrive.expired) {
        throw TriageErrors.refused(
            "the plan for %s %d %s; make a new one",
            redrive.kind.label(),
            id,
            redrive.state.ended() ? "was " + redrive.state.label() : "is over an hour old");
      }
      if (redrive.kind == Redrive.Kind.REPROCESS) {
        ReplayOrders.refuseSecondReprocess(tx, redrive.consumerId);
      }
      RedriveRows.start(tx, id, operator, checkedReason);
    }
    return find(tx, id);
  }

  static Redrive cancel(Transaction tx, String operator, long id, String reason)
      throws SQLException {
    String checkedReason = TriageErrors.reason(reason);
    Locked redrive = lock(tx, id);
    AuditedChange audit =
        new AuditedChange(operator, Action.CANCEL, redrive.kind.label() + "=" + id, checkedReason);
    if (redrive.state.ended()) {
      throw TriageErrors.refused(
          "%s %d is already %s, so there is nothing to cancel",
          redrive.kind.label(), id, redrive.state.label());
    }
    RedriveRows.end(tx, id, State.CANCELLED, "cancelled by " + operator + ": " + audit.reason());
    Redrive cancelled = find(tx, id);
    if (redrive.started) {
      audit.record(tx, redrive.consumerId, id, cancelled.pending());
    }
    return cancelled;
  }

  static Redrive find(Transaction tx, long id) throws SQLException {
    return read(tx, id, null, true, 1).stream()
        .findAny()
        .orElseThrow(() -> TriageErrors.noRedrive(id));
  }

  static List<Redrive> list(Transaction tx, @Nullable String consumer, boolean anyKind, int limit)
      throws SQLException {
    return read(tx, null, KnownConsumer.idOrNull(tx, consumer), anyKind, Pages.size(limit));
  }

  private static List<Redrive> read(
      Transaction tx, @Nullable Long id, @Nullable Integer consumerId, boolean anyKind, int limit)
      throws SQLException {
    Map<String, Integer> live = new HashMap<>();
    return tx.sql("redrives.read")
        .bind("redrive", id)
        .bind("consumer", consumerId)
        .bind("limit", limit)
        .bind("anyKind", anyKind)
        .list(
            row -> {
              String consumer = row.getString("consumer");
              Integer instances = live.get(consumer);
              if (instances == null) {
                instances = DeadLetterCounts.liveInstances(tx, consumer).size();
                live.put(consumer, instances);
              }
              return redrive(row, instances);
            });
  }

  private static Redrive redrive(ResultSet row, int liveInstances) throws SQLException {
    long total = row.getLong("total");
    long processed = row.getLong("processed");
    long failed = row.getLong("failed");
    long skipped = row.getLong("skipped");
    long inFlight = row.getLong("in_flight");
    return new Redrive(
        row.getLong("id"),
        row.getString("consumer"),
        RedriveRows.state(row),
        row.getString("operator"),
        row.getString("reason"),
        row.getString("filter"),
        RedriveRows.options(row),
        total,
        processed,
        failed,
        skipped,
        inFlight,
        total - processed - failed - skipped - inFlight,
        Columns.instant(row, "started_at"),
        Columns.instantOrNull(row, "ended_at"),
        row.getString("stopped_because"),
        liveInstances,
        row.getString("paused_because"),
        RedriveRows.kind(row),
        row.getString("version"));
  }

  static @Nullable String soleConsumer(Transaction tx, Filter filter) throws SQLException {
    if (filter.consumer().isPresent()) {
      return filter.consumer().get();
    }
    List<String> names =
        FilteredSql.call(tx, "filtered.consumers", filter).list(row -> row.getString(1));
    if (names.size() > 1) {
      throw TriageErrors.refused(
          "a redrive belongs to one consumer, and the filter matches dead letters of %s; name one",
          names);
    }
    return names.isEmpty() ? null : names.get(0);
  }

  private static Map<String, Long> counts(SqlCall query) throws SQLException {
    return query
        .list(row -> Map.entry(Columns.text(row, "obstacle"), row.getLong("count")))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static long selected(Map<String, Long> counts, RedriveOptions options) {
    return Math.min(counts.getOrDefault(NO_OBSTACLE, 0L), options.limit().orElse(Long.MAX_VALUE));
  }

  private static Plan describe(
      Transaction tx,
      OptionalLong id,
      @Nullable String consumer,
      Map<String, Long> counts,
      RedriveOptions options)
      throws SQLException {
    List<Plan.Skip> skipped = new ArrayList<>();
    for (String label : Obstacles.LABELS) {
      Long count = counts.get(label);
      if (count != null) {
        Obstacle obstacle = Obstacles.ofLabel(label);
        skipped.add(new Plan.Skip(label, count, obstacle.reason(), obstacle.remedy()));
      }
    }
    long selected = selected(counts, options);
    long beyond = counts.getOrDefault(NO_OBSTACLE, 0L) - selected;
    if (beyond > 0) {
      skipped.add(
          new Plan.Skip("limit", beyond, "it is safe, but beyond the limit", "redrive again"));
    }
    int live = consumer == null ? 0 : DeadLetterCounts.liveInstances(tx, consumer).size();
    return new Plan(id, consumer, selected, List.copyOf(skipped), options, live);
  }

  private static Locked lock(Transaction tx, long id) throws SQLException {
    return tx.sql("redrives.lock")
        .bind("redrive", id)
        .first(
            row ->
                new Locked(
                    row.getInt("consumer_id"),
                    RedriveRows.kind(row),
                    RedriveRows.state(row),
                    row.getObject("started_at") != null,
                    row.getBoolean("expired")))
        .orElseThrow(() -> TriageErrors.noRedrive(id));
  }

  private record Locked(
      int consumerId, Redrive.Kind kind, State state, boolean started, boolean expired) {}
}
