package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.spi.AutoRedrives;
import dev.backstop.spi.Labels;
import dev.backstop.spi.Partition;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Reprocesses;
import dev.backstop.spi.StepsInDoubt;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Standing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Gives replays their carriers, and has what all of them need. */
public final class PostgresReplays implements Replays {
  private static final Duration SHORTEST_SILENCE = Duration.ofSeconds(3);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);
  private static final int MAX_CARRIER_DEATHS = 3;

  private final Scope scope;
  private final Carrying carrying;
  private final PostgresAutoRedrives automatic;
  private final Rehearsals rehearsals;

  /** For the instance that has this id in its heartbeats. */
  public PostgresReplays(Scope scope, UUID instanceId, CatalogCache catalogs) {
    this.scope = scope;
    this.carrying = new Carrying(scope, instanceId);
    this.automatic = new PostgresAutoRedrives(scope, instanceId);
    this.rehearsals = new PostgresRehearsals(carrying, catalogs, automatic);
  }

  @Override
  public List<Replay> take() {
    return scope.database().transaction(Limits.SHORT, this::take);
  }

  @Override
  public boolean locate(long id, List<Cursor> cursors, List<String> cautions) {
    return carrying.apply(
        id,
        tx -> {
          Carrying.setCursors(tx, id, cursors);
          return tx.sql("replays.set_cautions")
              .bind("redrive", id)
              .bindTexts("cautions", cautions)
              .update();
        });
  }

  @Override
  public boolean stop(long id, String because) {
    return carrying.apply(
        id,
        tx -> {
          RedriveRows.stop(tx, id, because);
          return true;
        });
  }

  @Override
  public boolean finish(long id) {
    return carrying.apply(
        id,
        tx -> {
          RedriveRows.end(tx, id, Redrive.State.FINISHED, null);
          return Carrying.estimateTotal(tx, id);
        });
  }

  @Override
  public TraceRows traces(Collection<UUID> origins, Collection<UUID> claims) {
    return scope
        .database()
        .lookUp(
            Limits.SHORT,
            tx -> {
              Map<UUID, Standing> stored = new HashMap<>();
              Map<UUID, TraceRows.Finished> inbox = new HashMap<>();
              Set<UUID> edited = new HashSet<>();
              AtomicLong knownSince = new AtomicLong();
              AtomicLong otherVersionUntil = new AtomicLong();
              tx.awaitCommits(); // or a record that is done could pass for missing
              tx.sql("replays.traces")
                  .bind("consumer", scope.consumerId())
                  .bind("version", scope.registration().version())
                  .bindUuids("origins", origins)
                  .bindUuids("claims", claims)
                  .forEach(
                      row -> {
                        UUID hash = row.getObject(2, UUID.class);
                        switch (row.getString(1)) {
                          case "inbox" ->
                              inbox.put(
                                  hash,
                                  new TraceRows.Finished(
                                      standing(row),
                                      row.getLong(4),
                                      row.getLong(5),
                                      row.getLong(6)));
                          case "stored" -> stored.put(hash, standing(row));
                          case "edited" -> edited.add(hash);
                          case "other-version" -> otherVersionUntil.set(row.getLong(6));
                          default -> knownSince.set(row.getLong(6));
                        }
                      });
              return new TraceRows(
                  stored, inbox, edited, knownSince.get(), otherVersionUntil.get());
            });
  }

  @Override
  public boolean account(
      long id, Cursor moved, Map<Standing, Long> counts, List<RawMessage> missing) {
    return carrying
        .change(
            id,
            Limits.SHORT,
            (tx, replay) -> {
              new Account(scope, tx, replay).add(moved, counts, missing);
              return true;
            })
        .isPresent();
  }

  @Override
  public Rehearsals rehearsals() {
    return rehearsals;
  }

  @Override
  public Reprocesses reprocesses() {
    return new PostgresReprocesses(carrying);
  }

  @Override
  public StepsInDoubt stepsInDoubt() {
    return new PostgresStepsInDoubt(scope);
  }

  @Override
  public AutoRedrives automatic() {
    return automatic;
  }

  private List<Replay> take(Transaction tx) throws SQLException {
    List<Long> active = ActiveReplay.needingCarrier(ActiveReplay.of(tx, scope.consumerId()));
    Registration instance = scope.registration();
    Duration silence =
        Collections.max(
            List.of(SHORTEST_SILENCE, Collections.min(List.of(LONGEST_SILENCE, instance.lease()))));
    tx.sql("replays.take")
        .bindLongs("active", active)
        .bind("instance", carrying.instanceId())
        .bindTexts("kinds", instance.replays().stream().map(Redrive.Kind::label).toList())
        .bind("version", instance.version())
        .bind("silence", silence.toMillis())
        .update();
    List<Replay> carried = new ArrayList<>();
    tx.sql("replays.carried")
        .bindLongs("active", active)
        .bind("instance", carrying.instanceId())
        .bind("silence", silence.toMillis())
        .forEach(
            row -> {
              if (row.getInt("deaths") < MAX_CARRIER_DEATHS) {
                carried.add(replay(tx, row));
              } else {
                RedriveRows.stop(
                    tx,
                    row.getLong("id"),
                    MAX_CARRIER_DEATHS
                        + " instances in a row died at the same place in it, so one of its messages may kill the JVM");
              }
            });
    return carried;
  }

  private static Replay replay(Transaction tx, ResultSet row) throws SQLException {
    long id = row.getLong("id");
    List<Cursor> cursors =
        row.getArray("cautions") == null
            ? null
            : tx.sql("replays.cursors")
                .bind("redrive", id)
                .list(
                    each ->
                        new Cursor(
                            new Partition(each.getString("topic"), each.getInt("partition")),
                            each.getLong("next_offset"),
                            each.getLong("end_offset")));
    return new Replay(
        id,
        RedriveRows.kind(row),
        row.getBoolean("holds_keys"),
        Columns.instantOrNull(row, "since"),
        Columns.instantOrNull(row, "until"),
        row.getBytes("key"),
        cursors,
        row.getInt("term"));
  }

  private static Standing standing(ResultSet row) throws SQLException {
    return Labels.parse(Standing.class, "standing", row.getString(3));
  }
}
