package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Imported;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One import: stores batches of dead letters, each in a transaction, and counts them. */
final class Importer {
  private static final int BATCH = 500;
  private static final int BATCH_BYTES = 4 << 20;

  private final TriageTransactions transactions;
  private final ImportAudit audit;
  private final boolean restoresDiscarded;
  private long stored;
  private long duplicates;

  private Importer(TriageTransactions transactions, ImportAudit audit, boolean restoresDiscarded) {
    this.transactions = transactions;
    this.audit = audit;
    this.restoresDiscarded = restoresDiscarded;
  }

  /** An export is also the backup that people take before they discard, so it can undo that. */
  static Imported fromFile(
      TriageTransactions transactions, String operator, InputStream in, String reason)
      throws IOException {
    Importer importer = new Importer(transactions, new ImportAudit(operator, "file", reason), true);
    List<KnownConsumer> consumers = transactions.run(KnownConsumer::all);
    ExportReader lines = new ExportReader(in);
    List<DeadLetterToImport> batch = new ArrayList<>();
    long bytes = 0;
    DeadLetterToImport letter = importer.read(lines, consumers, batch);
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
      TriageTransactions transactions,
      String operator,
      DeadLetterSource source,
      String name,
      String reason) {
    Importer importer =
        new Importer(transactions, new ImportAudit(operator, source.name(), reason), false);
    KnownConsumer consumer = transactions.run(tx -> KnownConsumer.named(tx, name));
    source.drain(
        name,
        entries ->
            importer.store(
                importer.withoutEarlierImports(consumer, entries).stream()
                    .map(entry -> DeadLetterToImport.of(consumer, source.name(), entry))
                    .toList()));
    return importer.result();
  }

  /** Counts as duplicates the entries that an earlier version imported under another origin. */
  private List<DeadLetterSource.Entry> withoutEarlierImports(
      KnownConsumer consumer, List<DeadLetterSource.Entry> entries) {
    Hashes hashes = consumer.hashes();
    List<UUID> origins =
        entries.stream()
            .flatMap(entry -> Stream.ofNullable(entry.asEarlierImported()))
            .map(hashes::origin)
            .toList();
    if (origins.isEmpty()) {
      return entries;
    }
    Set<UUID> known =
        Set.copyOf(
            transactions.run(
                tx ->
                    tx.sql("transfer.earlier_imports")
                        .bindUuids("origins", origins)
                        .list(row -> row.getObject(1, UUID.class))));
    List<DeadLetterSource.Entry> fresh = new ArrayList<>();
    for (DeadLetterSource.Entry entry : entries) {
      RawMessage earlier = entry.asEarlierImported();
      if (earlier != null && known.contains(hashes.origin(earlier))) {
        duplicates++;
      } else {
        fresh.add(entry);
      }
    }
    return fresh;
  }

  /** Stores the lines {@code before} a broken one, as its error promises. */
  private @Nullable DeadLetterToImport read(
      ExportReader lines, List<KnownConsumer> consumers, List<DeadLetterToImport> before)
      throws IOException {
    try {
      return lines.next(line -> DeadLetterToImport.of(consumers, line));
    } catch (TriageException e) {
      store(before);
      throw e;
    }
  }

  private Imported result() {
    return new Imported(stored, duplicates);
  }

  private void store(List<DeadLetterToImport> batch) {
    batch.stream()
        .collect(Collectors.groupingBy(DeadLetterToImport::consumer))
        .forEach(
            (consumer, letters) -> {
              int added = transactions.change(tx -> store(tx, consumer, letters));
              stored += added;
              duplicates += letters.size() - added;
            });
  }

  private int store(Transaction tx, KnownConsumer consumer, List<DeadLetterToImport> batch)
      throws SQLException {
    KeyRows keys =
        KeyRows.lock(tx, consumer.id(), Set.copyOf(each(batch, DeadLetterToImport::keyHash)));
    List<DeadLetterToImport> unknown = unknown(tx, batch);
    Map<UUID, Boolean> won = claim(tx, unknown);
    List<DeadLetterToImport> winners =
        unknown.stream().filter(letter -> won.containsKey(letter.evidence().inboxHash())).toList();
    if (!winners.isEmpty()) {
      ConsumerCodec codec = tx.codecToWrite(consumer.id());
      insertMessages(tx, codec, winners);
      List<DeadLetterToImport> restored =
          winners.stream()
              .filter(letter -> won.getOrDefault(letter.evidence().inboxHash(), false))
              .toList();
      tx.sql("transfer.doubt_order").bindUuids("origins", origins(restored)).update();
      for (DeadLetterToImport letter : winners) {
        insertSteps(tx, codec, letter);
      }
      audit.record(tx, winners);
      tx.sql("consumers.restore").bind("consumer", consumer.id()).update();
    }
    keys.refresh();
    return winners.size();
  }

  /** Drops what is stored or erased, and all but the first with each identity. */
  private static List<DeadLetterToImport> unknown(Transaction tx, List<DeadLetterToImport> batch)
      throws SQLException {
    Set<UUID> origins =
        new HashSet<>(
            tx.sql("transfer.known_origins")
                .bindUuids("origins", origins(batch))
                .list(row -> row.getObject(1, UUID.class)));
    Set<UUID> claims = new HashSet<>();
    List<DeadLetterToImport> unknown = new ArrayList<>();
    for (DeadLetterToImport letter : batch) {
      if (origins.add(letter.evidence().originHash())
          && claims.add(letter.evidence().inboxHash())) {
        unknown.add(letter);
      }
    }
    return unknown;
  }

  /** Gives the inbox hashes that were won, and for each whether it had been discarded. */
  private Map<UUID, Boolean> claim(Transaction tx, List<DeadLetterToImport> letters)
      throws SQLException {
    Map<UUID, Boolean> won = new HashMap<>();
    tx.sql(restoresDiscarded ? "transfer.claim_or_restore_imports" : "transfer.claim_imports")
        .bindUuids("hashes", each(letters, letter -> letter.evidence().inboxHash()))
        .bindLongs("digests", each(letters, letter -> Long.valueOf(letter.evidence().digest())))
        .bindArray(
            "consumers",
            "int4",
            letters.stream().mapToInt(letter -> letter.consumer().id()).toArray())
        .forEach(row -> won.put(row.getObject(1, UUID.class), row.getBoolean("restored")));
    return won;
  }

  private static void insertMessages(
      Transaction tx, ConsumerCodec consumer, List<DeadLetterToImport> letters)
      throws SQLException {

    tx.sql("transfer.import_message")
        .updateEach(
            letters,
            (insert, letter) -> {
              RawMessage message = letter.message();
              ExportLine.Evidence evidence = letter.evidence();
              ColumnCodec codec = consumer.message(evidence.originHash());
              BigInteger sequenceNumber = message.sequenceNumber();
              insert
                  .bind("consumer", letter.consumer().id())
                  .bind("originHash", evidence.originHash())
                  .bind("keyHash", letter.keyHash())
                  .bind("inboxHash", evidence.inboxHash())
                  .bind("storedAt", evidence.storedAt())
                  .bind("origin", StoredText.of(message.origin().toString(), 2000))
                  .bind("key", message.key())
                  .bind("payload", codec.encodePayload(message.payload()))
                  .bind("headers", codec.encodeHeaders(message.headers()))
                  .bind("timestamp", message.timestamp())
                  .bind(
                      "sequenceNumber",
                      sequenceNumber == null ? null : new BigDecimal(sequenceNumber))
                  .bind("attempts", letter.attempts())
                  .bind("strikes", evidence.strikes())
                  .bind("kind", letter.failure().kind().label())
                  .bind("cause", letter.failure().cause())
                  .bind("summary", letter.failure().summary())
                  .bind("reason", codec.encodeText(letter.failure().reason()))
                  .bind("stackTrace", codec.encodeText(letter.failure().stackTrace()))
                  .bind(
                      "history",
                      ExportJson.write(
                          letter.history().stream()
                              .map(
                                  attempt -> attempt.withReason(codec.encodeText(attempt.reason())))
                              .toList()))
                  .bind("failedAt", letter.failedAt())
                  .bind("needsFix", evidence.needsFix())
                  .bind("overtaken", evidence.overtaken())
                  .bindTexts("risks", evidence.risks())
                  .bindTexts("acceptedRisks", evidence.acceptedRisks())
                  .bind("objection", codec.encodeText(evidence.objection()))
                  .bind("editedPayload", codec.encodeEdit(letter.editedPayload()))
                  .bind("redrives", evidence.redrives())
                  .bind("redrivesBefore", evidence.redrivesBefore());
            });
  }

  private static void insertSteps(Transaction tx, ConsumerCodec codec, DeadLetterToImport letter)
      throws SQLException {
    for (ExportLine.Step step : letter.steps()) {
      tx.sql("transfer.import_step")
          .bind("inbox", step.inboxHash())
          .bind("name", step.name())
          .bind("consumer", letter.consumer().id())
          .bind("origin", letter.evidence().originHash())
          .bind("state", step.state())
          .bind("instance", step.instance())
          .bind("startedAt", step.startedAt())
          .bind("deadline", step.deadline())
          .bind(
              "result",
              codec
                  .step(step.inboxHash(), step.name())
                  .encodeResult(ExportLine.bytes(step.result(), null)))
          .update();
    }
  }

  private static List<UUID> origins(List<DeadLetterToImport> letters) {
    return each(letters, letter -> letter.evidence().originHash());
  }

  private static <T> List<T> each(
      List<DeadLetterToImport> letters, Function<DeadLetterToImport, T> part) {
    return letters.stream().map(part).toList();
  }
}
