package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.AsciiText;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.postgres.internal.messages.RolledBackTransaction;
import dev.backstop.postgres.internal.messages.StoredRows;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.RehearsalTransaction;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Rehearsed;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.triage.Action;
import dev.backstop.triage.Page;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Risk;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hands out a rehearsal's dead letters, and records their results. */
record PostgresRehearsals(Carrying carrying, CatalogCache catalogs, PostgresAutoRedrives automatic)
    implements Rehearsals {
  private static final int PAGE = 1_000;
  private static final long PAGE_BYTES = 8 << 20;

  private record Item(
      long id, UUID keyHash, boolean fits, boolean continuesKey, @Nullable String obstacle) {}

  @Override
  public Page next(long id) {
    return carrying.scope().database().transaction(Limits.SHORT, tx -> page(tx, id));
  }

  @Override
  public RehearsalTransaction begin(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    return RolledBackTransaction.begin(carrying.scope(), catalogs, opener, patience);
  }

  @Override
  public boolean record(long id, List<Rehearsed> results) {
    // Apart from the results, since planning a redrive may take long, and they lock keys.
    return carrying
        .change(id, Limits.SHORT, (tx, replay) -> record(tx, replay, results))
        .map(
            allCounted -> !allCounted || carrying.change(id, Limits.LONG, this::finish).isPresent())
        .orElse(false);
  }

  private Page page(Transaction tx, long id) throws SQLException {
    List<Item> items =
        tx.sql("rehearsals.next")
            .bind("redrive", id)
            .bindTexts("sources", carrying.scope().registration().sources())
            .bind("limit", PAGE + 1)
            .list(
                row ->
                    new Item(
                        row.getLong("message_id"),
                        row.getObject("hash", UUID.class),
                        row.getLong("bytes_before") < PAGE_BYTES,
                        row.getBoolean("continues_key"),
                        row.getObject("id") == null ? "gone" : row.getString("obstacle")));
    List<Item> page = items.stream().takeWhile(Item::fits).limit(PAGE).toList();
    if (page.size() < items.size() && !page.get(0).keyHash.equals(items.get(page.size()).keyHash)) {
      UUID cutKey = items.get(page.size()).keyHash;
      page = page.stream().takeWhile(item -> !item.keyHash.equals(cutKey)).toList();
    }
    Map<Long, Inbound.Redriven> messages =
        StoredRows.deadLetters(
            carrying.scope(),
            tx,
            page.stream().filter(item -> item.obstacle == null).map(Item::id).toList());
    return new Page(
        page.stream().map(item -> letter(item, messages.get(item.id))).toList(),
        !page.isEmpty() && page.get(0).continuesKey);
  }

  private static Letter letter(Item item, Inbound.@Nullable Redriven message) {
    String obstacle =
        message != null
            ? null
            : switch (Objects.requireNonNullElse(item.obstacle, "")) {
              case "gone" -> "someone has discarded or redriven it since the rehearsal was ordered";
              case "crash" ->
                  "it was running when a JVM died, so it is not run beside other messages";
              case "in-doubt" -> Risk.IN_DOUBT.description();
              case "unread" -> "the instance does not read its topic or queue";
              default -> "it could not be decrypted, or has just been discarded or redriven";
            };
    return new Letter(item.id, item.keyHash, message, obstacle);
  }

  private boolean record(Transaction tx, ResultSet replay, List<Rehearsed> results)
      throws SQLException {
    long id = replay.getLong("id");
    tx.sql("rehearsals.finish_item")
        .updateEach(
            results,
            (call, result) -> {
              call.bind("redrive", id)
                  .bind("id", result.id())
                  .bind("state", "processed")
                  .bind("cause", (String) null)
                  .bind("because", (String) null);
              if (result instanceof Rehearsed.Failed failed) {
                call.bind("state", "failed")
                    .bind("cause", failed.cause())
                    .bind("because", AsciiText.of(failed.summary()));
              } else if (result instanceof Rehearsed.Inconclusive inconclusive) {
                call.bind("state", "skipped").bind("because", inconclusive.because());
              }
            });
    List<Rehearsed.Passed> passed =
        results.stream()
            .filter(Rehearsed.Passed.class::isInstance)
            .map(Rehearsed.Passed.class::cast)
            .toList();
    addCounts(tx, id, passed);
    markFixed(tx, replay, passed.stream().map(Rehearsed::id).toList());
    long failed = results.stream().filter(Rehearsed.Failed.class::isInstance).count();
    return Carrying.addResults(
            tx, id, passed.size(), failed, results.size() - passed.size() - failed)
        || results.isEmpty();
  }

  private static void addCounts(Transaction tx, long id, List<Rehearsed.Passed> passed)
      throws SQLException {
    List<Rehearsal.TableWrites> writes =
        passed.stream().flatMap(each -> each.writes().stream()).toList();
    Carrying.addCounts(tx, id, "inserted", byTable(writes, Rehearsal.TableWrites::inserted));
    Carrying.addCounts(tx, id, "updated", byTable(writes, Rehearsal.TableWrites::updated));
    Carrying.addCounts(tx, id, "deleted", byTable(writes, Rehearsal.TableWrites::deleted));
    Map<String, Long> published = new HashMap<>();
    passed.forEach(
        each ->
            each.published()
                .forEach((destination, count) -> published.merge(destination, count, Long::sum)));
    Carrying.addCounts(tx, id, "published", published);
  }

  private static Map<String, Long> byTable(
      List<Rehearsal.TableWrites> writes, ToLongFunction<Rehearsal.TableWrites> rows) {
    return writes.stream()
        .collect(Collectors.groupingBy(Rehearsal.TableWrites::table, Collectors.summingLong(rows)));
  }

  private static void markFixed(Transaction tx, ResultSet replay, List<Long> passed)
      throws SQLException {
    long id = replay.getLong("id");
    List<MessageRef> seen = needingFix(tx, id, passed);
    if (seen.isEmpty()) {
      return;
    }
    KeyRows keys = MessageRef.lockKeys(tx, seen);
    List<Long> locked = MessageRef.ids(needingFix(tx, id, MessageRef.ids(seen)));
    tx.sql("changes.mark_fixed").bindLongs("ids", locked).update();
    if (locked.size() < seen.size()) {
      keys.refresh();
    }
    String version = replay.getString("version");
    Carrying.audit(
        tx,
        replay,
        new AuditedChange(
            AuditedChange.SYSTEM,
            Action.MARK_FIXED,
            "rehearsal=" + id + (version.isEmpty() ? "" : " version=" + version),
            "they passed their rehearsal"),
        locked);
  }

  private static List<MessageRef> needingFix(Transaction tx, long id, List<Long> ids)
      throws SQLException {
    return MessageRef.from(
        tx.sql("rehearsals.needing_fix").bind("redrive", id).bindLongs("ids", ids));
  }

  /** In one transaction, so that the keys which an automatic one holds are never free between. */
  private boolean finish(Transaction tx, ResultSet replay) throws SQLException {
    long id = replay.getLong("id");
    if (replay.getBoolean("automatic")) {
      automatic.redrivePassed(tx, id);
    }
    RedriveRows.end(tx, id, Redrive.State.FINISHED, null);
    return true;
  }
}
