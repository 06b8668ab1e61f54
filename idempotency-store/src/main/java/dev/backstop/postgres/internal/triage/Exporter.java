package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.Hashes;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Narrowing;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Writes dead letters as JSON Lines, a page at a time, holding no transaction while it writes. */
final class Exporter {
  private static final int PAGE = 1000;
  private static final int PAGE_BYTES = 4 << 20;

  private record Row(MessageRef message, ExportLine line) {}

  private Exporter() {}

  /** Tells {@code beforeWriting} of each page, and stops if that throws. */
  static long deadLetters(
      TriageTransactions transactions,
      Filter filter,
      OutputStream out,
      Consumer<List<MessageRef>> beforeWriting)
      throws IOException {
    return export(
        transactions,
        "dead",
        after -> transactions.run(tx -> FilteredSql.ids(tx, filter, after, PAGE)),
        out,
        beforeWriting);
  }

  /** Writes each as the dead letter that giving up on it would make. */
  static long parked(
      TriageTransactions transactions,
      Filter narrowed,
      OutputStream out,
      Consumer<List<MessageRef>> beforeWriting)
      throws IOException {
    return export(
        transactions,
        "parked",
        after ->
            Arrays.stream(Narrowing.idsAfter(narrowed, after, PAGE).orElseThrow()).boxed().toList(),
        out,
        beforeWriting);
  }

  private static long export(
      TriageTransactions transactions,
      String state,
      LongFunction<List<Long>> idsAfter,
      OutputStream out,
      Consumer<List<MessageRef>> beforeWriting)
      throws IOException {
    long count = 0;
    try (JsonGenerator json = ExportJson.MAPPER.createGenerator(out)) {
      json.setRootValueSeparator(null).setCharacterEscapes(new EscapedControls());
      List<Long> ids = idsAfter.apply(0);
      while (!ids.isEmpty()) {
        long after = ids.get(ids.size() - 1); // if none of them is in that state any more
        List<Row> page = rows(transactions, state, ids);
        if (!page.isEmpty()) {
          beforeWriting.accept(page.stream().map(Row::message).toList());
        }
        for (Row row : page) {
          ExportJson.MAPPER.writeValue(json, row.line);
          json.writeRaw('\n');
          count++;
          after = row.line.id();
        }
        ids = idsAfter.apply(after);
      }
    }
    out.flush();
    return count;
  }

  private static List<Row> rows(TriageTransactions transactions, String state, List<Long> ids) {
    return transactions.run(
        tx -> {
          tx.awaitCommits(); // or a new dead letter could lack its digest
          return tx.sql("transfer.export")
              .bindLongs("ids", ids)
              .bind("state", state)
              .bind("bytes", PAGE_BYTES)
              .list(row -> row(row, tx.codecToRead(row)));
        });
  }

  private static Row row(ResultSet row, ConsumerCodec codec) throws SQLException {
    try {
      return new Row(MessageRef.of(row), line(row, codec));
    } catch (CipherException e) {
      throw TriageErrors.withoutKey(row.getLong("id"), e);
    }
  }

  /** The statement gives a step's stored result in hexadecimal. */
  private static ExportLine.Step decoded(ExportLine.Step step, ConsumerCodec codec) {
    String stored = step.result();
    byte[] result =
        stored == null
            ? null
            : codec
                .step(step.inboxHash(), step.name())
                .decodeResult(HexFormat.of().parseHex(stored));
    return step.withResult(result == null ? null : new String(result, UTF_8));
  }

  private static ExportLine line(ResultSet row, ConsumerCodec consumer) throws SQLException {
    UUID originHash = row.getObject("origin_hash", UUID.class);
    ColumnCodec codec = consumer.message(originHash);
    byte[] key = row.getBytes("key");
    byte[] payload = codec.decodePayload(row.getBytes("payload"), row.getBytes("headers"));
    byte[] edited = codec.decodeEdit(row.getBytes("edited_payload"));
    String keyText = ExportLine.readable(key);
    String payloadText = ExportLine.readable(payload);
    String editedText = ExportLine.readable(edited);
    boolean parked = row.getString("state").equals("parked");
    boolean untried = row.getString("kind") == null;

    UUID inboxHash =
        Objects.requireNonNullElse(row.getObject("inbox_hash", UUID.class), originHash);
    long digest = row.getLong("digest");
    if (row.wasNull() && parked && payload != null && !inboxHash.equals(originHash)) {
      digest = Hashes.digest(payload);
    }
    return new ExportLine(
            ExportLine.FORMAT,
            row.getLong("id"),
            row.getString("consumer"),
            row.getString("origin"),
            keyText,
            keyText == null ? key : null,
            payloadText,
            payloadText == null ? payload : null,
            editedText,
            editedText == null ? edited : null,
            codec.decodeText(row.getString("readable_view")),
            codec.decodeHeaders(row.getBytes("headers")).stream()
                .map(ExportLine.Field::of)
                .toList(),
            row.getLong("timestamp"),
            row.getString("sequence_number"),
            untried ? GivingUp.KIND.label() : row.getString("kind"),
            row.getString("cause"),
            parked ? null : row.getString("verdict"),
            Columns.texts(row, "open_risks"),
            untried ? GivingUp.SUMMARY : Columns.text(row, "summary"),
            untried
                ? GivingUp.REASON
                : Objects.requireNonNullElse(codec.decodeText(row.getString("reason")), ""),
            row.getInt("attempts"),
            Columns.instant(row, parked ? "stored_at" : "failed_at"),
            new ExportLine.Evidence(
                originHash,
                inboxHash,
                Long.toString(digest),
                Columns.instant(row, "stored_at"),
                (parked && row.getObject("redrive_id") == null)
                    ? "unexpected".equals(row.getString("kind"))
                    : row.getBoolean("needs_fix"),
                row.getBoolean("overtaken"),
                Columns.texts(row, "risks"),
                Columns.texts(row, "accepted_risks"),
                codec.decodeText(row.getString("objection")),
                row.getInt("strikes"),
                row.getInt("redrives"),
                row.getInt("redrives_before")),
            ExportJson.list(row.getString("steps"), ExportLine.Step.class).stream()
                .map(step -> decoded(step, consumer))
                .toList(),
            DeadLetterReader.history(row, codec),
            codec.decodeText(row.getString("stack_trace")),
            null)
        .withChecksum();
  }

  /** JSON lets DEL and the C1 controls stand, and a terminal would obey them. */
  private static final class EscapedControls extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes[0x7f] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return Character.isISOControl(c) ? new SerializedString("\\u%04x".formatted(c)) : null;
    }
  }
}
