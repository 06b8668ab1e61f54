package dev.backstop.postgres.internal.triage;

import dev.backstop.spi.StoredText;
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
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Plans, confirms, cancels and reads redrives. {@link RedriveEngine} carries them out. */
final class Redrives {
  private static final String NO_OBSTACLE = "";

  private Redrives() {}

  static Plan dryRun(Tx tx, Filter filter, RedriveOptions options) {
    String consumer = soleConsumer(tx, filter);
    Map<String, Long> counts =
        consumer == null ? Map.of() : counts(tx.scan("dry-run", filter.consumer(consumer)));
    return describe(tx, OptionalLong.empty(), consumer, counts, options);
  }

  static Plan plan(Tx tx, String operator, Filter filter, RedriveOptions options) {
    String consumer = soleConsumer(tx, filter);
    if (consumer == null) {
      return describe(tx, OptionalLong.empty(), null, Map.of(), options);
    }
    Long limit = options.limit().isPresent() ? options.limit().getAsLong() : null;
    long id =
        tx.query("create-redrive")
            .bind("consumer", KnownConsumer.named(tx, consumer).id())
            .bind("operator", operator)
            .bind("filter", StoredText.of(filter.toString(), 2000))
            .bind("limit", limit)
            .bind("rate", options.rate().isPresent() ? options.rate().getAsDouble() : null)
            .bind("canary", options.canary())
            .mapTo(Long.class)
            .one();
    Map<String, Long> counts =
        counts(
            tx.scan("select-items", filter.consumer(consumer))
                .bind("redrive", id)
                .bind("canary", options.canary())
                .bind("limit", limit));
    long total = selected(counts, options);
    if (total == 0) {
      tx.update("delete-redrive").bind("redrive", id).execute();
      return describe(tx, OptionalLong.empty(), consumer, counts, options);
    }
    tx.update("set-total").bind("redrive", id).bind("total", total).execute();
    return describe(tx, OptionalLong.of(id), consumer, counts, options);
  }

  static Redrive confirm(Tx tx, String operator, long id, String reason) {
    Locked redrive = lock(tx, id);
    Audit audit =
        new Audit(operator, Action.REDRIVE, "redrive=" + id + " " + redrive.filter, reason);
    if (!redrive.started) {
      if (redrive.state == State.CANCELLED || redrive.expired) {
        throw Problems.refused(
            "the plan for redrive %d %s; make a new one",
            id, redrive.state == State.CANCELLED ? "was cancelled" : "is over an hour old");
      }
      tx.update("confirm")
          .bind("redrive", id)
          .bind("operator", operator)
          .bind("reason", audit.reason())
          .execute();
      audit.record(tx, redrive.consumerId, id, redrive.total);
    }
    return find(tx, id);
  }

  static Redrive cancel(Tx tx, String operator, long id, String reason) {
    Audit audit = new Audit(operator, Action.CANCEL, "redrive=" + id, reason);
    Locked redrive = lock(tx, id);
    if (redrive.state.ended()) {
      throw Problems.refused(
          "redrive %d is already %s, so there is nothing to cancel", id, redrive.state.label());
    }
    end(tx, id, State.CANCELLED, "cancelled by " + operator + ": " + audit.reason());
    Redrive cancelled = find(tx, id);
    if (redrive.started) {
      audit.record(tx, redrive.consumerId, id, cancelled.pending());
    }
    return cancelled;
  }

  static void end(Tx tx, long id, State state, @Nullable String because) {
    tx.update("end-redrive")
        .bind("redrive", id)
        .bind("state", state.label())
        .bind("because", because)
        .execute();
  }

  static Redrive find(Tx tx, long id) {
    return read(tx, id, null, 1).stream().findAny().orElseThrow(() -> Problems.noRedrive(id));
  }

  static List<Redrive> list(Tx tx, @Nullable String consumer, int limit) {
    return read(tx, null, KnownConsumer.idOrNull(tx, consumer), Problems.pageSize(limit));
  }

  private static List<Redrive> read(
      Tx tx, @Nullable Long id, @Nullable Integer consumerId, int limit) {
    Map<String, Integer> live = new HashMap<>();
    return tx.scan("redrives")
        .bind("redrive", id)
        .bind("consumer", consumerId)
        .bind("limit", limit)
        .map(
            (row, ctx) ->
                redrive(
                    row,
                    live.computeIfAbsent(
                        row.getString("consumer"),
                        name -> Overview.liveInstances(tx, name).size())))
        .list();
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
        state(row),
        row.getString("operator"),
        row.getString("reason"),
        row.getString("filter"),
        options(row),
        total,
        processed,
        failed,
        skipped,
        inFlight,
        total - processed - failed - skipped - inFlight,
        Rows.instant(row, "started_at"),
        Rows.instantOrNull(row, "ended_at"),
        row.getString("stopped_because"),
        liveInstances,
        row.getString("paused_because"));
  }

  static State state(ResultSet row) throws SQLException {
    return State.valueOf(Rows.constant(row.getString("state")));
  }

  static RedriveOptions options(ResultSet row) throws SQLException {
    RedriveOptions options = RedriveOptions.defaults().canary(row.getInt("canary"));
    long limit = row.getLong("max_messages");
    double rate = row.getDouble("rate");
    options = limit > 0 ? options.limit(limit) : options;
    return rate > 0 ? options.rate(rate) : options;
  }

  private static @Nullable String soleConsumer(Tx tx, Filter filter) {
    if (filter.consumer().isPresent()) {
      return filter.consumer().get();
    }
    List<String> names = tx.scan("consumers-matched", filter).mapTo(String.class).list();
    if (names.size() > 1) {
      throw Problems.refused(
          "a redrive belongs to one consumer, and the filter matches dead letters of %s; name one",
          names);
    }
    return names.isEmpty() ? null : names.get(0);
  }

  private static Map<String, Long> counts(Query query) {
    return query
        .map((row, ctx) -> Map.entry(Rows.text(row, "obstacle"), row.getLong("count")))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static long selected(Map<String, Long> counts, RedriveOptions options) {
    return Math.min(counts.getOrDefault(NO_OBSTACLE, 0L), options.limit().orElse(Long.MAX_VALUE));
  }

  private static Plan describe(
      Tx tx,
      OptionalLong id,
      @Nullable String consumer,
      Map<String, Long> counts,
      RedriveOptions options) {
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
    int live = consumer == null ? 0 : Overview.liveInstances(tx, consumer).size();
    return new Plan(id, consumer, selected, List.copyOf(skipped), options, live);
  }

  private static Locked lock(Tx tx, long id) {
    return tx.query("lock-redrive")
        .bind("redrive", id)
        .map(
            (row, ctx) ->
                new Locked(
                    row.getInt("consumer_id"),
                    state(row),
                    row.getString("filter"),
                    row.getLong("total"),
                    row.getObject("started_at") != null,
                    row.getBoolean("expired")))
        .findOne()
        .orElseThrow(() -> Problems.noRedrive(id));
  }

  private record Locked(
      int consumerId, State state, String filter, long total, boolean started, boolean expired) {}
}
