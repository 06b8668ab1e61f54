package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Action;
import dev.backstop.triage.Imported;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** One import: stores batches of dead letters, each in a transaction, and counts them. */
final class Importer {
  private static final int BATCH = 500;
  private static final int BATCH_BYTES = 4 << 20;

  private final Transactions transactions;
  private final Audit audit;
  private final boolean restoresDiscarded;
  private long stored;
  private long duplicates;

  private Importer(Transactions transactions, Audit audit, boolean restoresDiscarded) {
    this.transactions = transactions;
    this.audit = audit;
    this.restoresDiscarded = restoresDiscarded;
  }

  /** An export is also the backup that people take before they discard, so it can undo that. */
  static Imported fromFile(
      Transactions transactions, String operator, InputStream in, String reason)
      throws IOException {
    Importer importer =
        new Importer(transactions, new Audit(operator, Action.IMPORT, "from=file", reason), true);
    List<KnownConsumer> consumers = transactions.run(KnownConsumer::all);
    LineReader lines = new LineReader(in);
    List<Incoming> batch = new ArrayList<>();
    long bytes = 0;
    Incoming letter = importer.read(lines, consumers, batch);
    while (letter != null) {
      batch.add(letter);
      bytes += lines.lineBytes();
      if (batch.size() == BATCH || bytes >= BATCH_BYTES) {
        importer.store(batch);
        batch.clear();
        bytes = 0;
      }
      letter = importer.read(lines, consumers, batch);
    }
    importer.store(batch);
    return importer.result();
  }

  static Imported fromSource(
      Transactions transactions,
      String operator,
      DeadLetterSource source,
      String name,
      String reason) {
    Importer importer =
        new Importer(
            transactions,
            new Audit(operator, Action.IMPORT, "from=" + source.name(), reason),
            false);
    KnownConsumer consumer = transactions.run(tx -> KnownConsumer.named(tx, name));
    source.drain(
        name,
        entries ->
            importer.store(
                entries.stream()
                    .map(entry -> Incoming.of(consumer, source.name(), entry))
                    .toList()));
    return importer.result();
  }

  /** Stores the lines {@code before} a broken one, as its error promises. */
  private @Nullable Incoming read(
      LineReader lines, List<KnownConsumer> consumers, List<Incoming> before) throws IOException {
    try {
      return lines.next(line -> Incoming.of(consumers, line));
    } catch (TriageException e) {
      store(before);
      throw e;
    }
  }

  private Imported result() {
    return new Imported(stored, duplicates);
  }

  private void store(List<Incoming> batch) {
    batch.stream()
        .collect(Collectors.groupingBy(Incoming::consumer))
        .forEach(
            (consumer, letters) -> {
              int added = transactions.change(tx -> store(tx, consumer, letters));
              stored += added;
              duplicates += letters.size() - added;
            });
  }

  private int store(Tx tx, KnownConsumer consumer, List<Incoming> batch) {
    Tx.LockedKeys keys = tx.lock(consumer.id(), Set.copyOf(each(batch, Incoming::keyHash)));
    List<Incoming> winners = claim(tx, unknown(tx, batch));
    if (!winners.isEmpty()) {
      insertMessages(tx, winners);
      winners.forEach(letter -> insertSteps(tx, letter));
      audit.record(
          tx,
          Candidate.from(
              tx.query("imported-ids").bindArray("origins", UUID.class, origins(winners))));
    }
    keys.refresh();
    return winners.size();
  }

  /** Drops what is stored or erased, and all but the first with each identity. */
  private static List<Incoming> unknown(Tx tx, List<Incoming> batch) {
    Set<UUID> origins =
        new HashSet<>(
            tx.query("known-origins")
                .bindArray("origins", UUID.class, origins(batch))
                .mapTo(UUID.class)
                .list());
    Set<UUID> claims = new HashSet<>();
    List<Incoming> unknown = new ArrayList<>();
    for (Incoming letter : batch) {
      if (origins.add(letter.evidence().originHash())
          && claims.add(letter.evidence().inboxHash())) {
        unknown.add(letter);
      }
    }
    return unknown;
  }

  private List<Incoming> claim(Tx tx, List<Incoming> letters) {
    Set<UUID> won =
        tx.query("claim-imports")
            .bindArray("hashes", UUID.class, each(letters, letter -> letter.evidence().inboxHash()))
            .bindArray(
                "digests",
                Long.class,
                each(letters, letter -> Long.valueOf(letter.evidence().digest())))
            .bindArray("consumers", Integer.class, each(letters, letter -> letter.consumer().id()))
            .bind("restore", restoresDiscarded)
            .mapTo(UUID.class)
            .set();
    return letters.stream().filter(letter -> won.contains(letter.evidence().inboxHash())).toList();
  }

  private static void insertMessages(Tx tx, List<Incoming> letters) {
    PreparedBatch insert = tx.batch("import-message");
    for (Incoming letter : letters) {
      RawMessage message = letter.message();
      Line.Evidence evidence = letter.evidence();
      BigInteger sequenceNumber = message.sequenceNumber();
      insert
          .bind("consumer", letter.consumer().id())
          .bind("originHash", evidence.originHash())
          .bind("keyHash", letter.keyHash())
          .bind("inboxHash", evidence.inboxHash())
          .bind("storedAt", evidence.storedAt())
          .bind("origin", StoredText.of(message.origin().toString(), 2000))
          .bind("key", message.key())
          .bind("payload", message.payload())
          .bind("headers", new ColumnCodec().encodeHeaders(message.headers()))
          .bind("timestamp", message.timestamp())
          .bind("sequenceNumber", sequenceNumber == null ? null : new BigDecimal(sequenceNumber))
          .bind("attempts", letter.attempts())
          .bind("strikes", evidence.strikes())
          .bind("kind", letter.failure().kind().label())
          .bind("cause", letter.failure().cause())
          .bind("summary", letter.failure().summary())
          .bind("reason", letter.failure().reason())
          .bind("stackTrace", letter.failure().stackTrace())
          .bind("history", Json.write(letter.history()))
          .bind("failedAt", letter.failedAt())
          .bind("needsFix", evidence.needsFix())
          .bind("overtaken", evidence.overtaken())
          .bindArray("risks", String.class, evidence.risks())
          .bindArray("acceptedRisks", String.class, evidence.acceptedRisks())
          .bind("objection", evidence.objection())
          .bind("editedPayload", letter.editedPayload())
          .bind("redrives", evidence.redrives())
          .bind("redrivesBefore", evidence.redrivesBefore())
          .add();
    }
    insert.execute();
  }

  private static void insertSteps(Tx tx, Incoming letter) {
    for (Line.Step step : letter.steps()) {
      tx.update("import-step")
          .bind("inbox", step.inboxHash())
          .bind("name", step.name())
          .bind("consumer", letter.consumer().id())
          .bind("origin", letter.evidence().originHash())
          .bind("state", step.state())
          .bind("instance", step.instance())
          .bind("startedAt", step.startedAt())
          .bind("deadline", step.deadline())
          .bind("result", Line.bytes(step.result(), null))
          .execute();
    }
  }

  private static List<UUID> origins(List<Incoming> letters) {
    return each(letters, letter -> letter.evidence().originHash());
  }

  private static <T> List<T> each(List<Incoming> letters, Function<Incoming, T> part) {
    return letters.stream().map(part).toList();
  }
}
