package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.postgres.internal.messages.StoredRows;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Journal;
import dev.backstop.spi.StepsInDoubt;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Hands out dead letters' steps in doubt, and records what their receivers have said. */
record PostgresStepsInDoubt(Scope scope) implements StepsInDoubt {
  private static final int AT_ONCE = 10;

  private record Due(long id, Journal.Intent intent) {}

  @Override
  public List<Step> take(Set<String> names) {
    return scope.database().transaction(Limits.SHORT, tx -> take(tx, names));
  }

  @Override
  public boolean record(Step step, byte[] result) {
    Journal.Intent intent = step.intent();
    long id = step.message().id();
    byte[] stored = scope.codec().step(intent.inboxHash(), intent.step()).encodeResult(result);
    return scope
        .database()
        .transaction(
            Limits.SHORT,
            tx -> {
              // Under the lock of its key, or an erasure could miss the result.
              List<MessageRef> letter =
                  List.of(new MessageRef(id, step.message().keyHash(), scope.consumerId()));
              KeyRows key = MessageRef.lockKeys(tx, letter);
              boolean recorded =
                  tx.sql("journal.record_looked_up")
                          .bind("id", id)
                          .bind("inboxHash", intent.inboxHash())
                          .bind("name", intent.step())
                          .bind("nonce", intent.nonce())
                          .bind("result", stored)
                          .update()
                      > 0;
              if (recorded) {
                new AuditedChange(
                        AuditedChange.SYSTEM,
                        Action.RESOLVE,
                        "id=" + id + " step=" + intent.step() + " happened",
                        "lookUpStep found it at its receiver")
                    .record(tx, letter);
              }
              key.refresh();
              return recorded;
            });
  }

  private List<Step> take(Transaction tx, Set<String> names) throws SQLException {
    List<Due> due =
        tx.sql("journal.take_in_doubt")
            .bind("consumer", scope.consumerId())
            .bindTexts("names", names)
            .bind("limit", AT_ONCE)
            .list(
                row ->
                    new Due(
                        row.getLong("id"),
                        new Journal.Intent(
                            row.getObject("inbox_hash", UUID.class),
                            row.getString("name"),
                            row.getObject("nonce", UUID.class))));
    Map<Long, Inbound.Redriven> letters =
        due.isEmpty()
            ? Map.of()
            : StoredRows.deadLetters(scope, tx, due.stream().map(Due::id).toList());
    return due.stream()
        .flatMap(
            step ->
                Stream.ofNullable(letters.get(step.id))
                    .map(letter -> new Step(letter, step.intent)))
        .toList();
  }
}
