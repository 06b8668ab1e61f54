package dev.backstop.postgres.internal.triage;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.triage.Filter;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes dead letters as JSON Lines, a page at a time, holding no transaction while it writes. */
final class Exporter {
  private static final int PAGE = 1000;
  private static final int PAGE_BYTES = 4 << 20;

  private Exporter() {}

  static long export(Transactions transactions, Filter filter, OutputStream out)
      throws IOException {
    long count = 0;
    try (JsonGenerator json = Json.MAPPER.createGenerator(out)) {
      json.setRootValueSeparator(null).setCharacterEscapes(new EscapedControls());
      List<Line> page = page(transactions, filter, 0);
      while (!page.isEmpty()) {
        for (Line line : page) {
          Json.MAPPER.writeValue(json, line);
          json.writeRaw('\n');
          count++;
        }
        long lastId = page.get(page.size() - 1).id();
        page.clear(); // two pages of the largest payloads would not fit a small heap
        page = page(transactions, filter, lastId);
      }
    }
    out.flush();
    return count;
  }

  private static List<Line> page(Transactions transactions, Filter filter, long after) {
    return transactions.run(
        tx ->
            tx.page("export", filter, after, PAGE)
                .bind("bytes", PAGE_BYTES)
                .map((row, ctx) -> line(row))
                .list());
  }

  private static Line line(ResultSet row) throws SQLException {
    byte[] key = row.getBytes("key");
    byte[] payload = row.getBytes("payload");
    byte[] edited = row.getBytes("edited_payload");
    String keyText = Line.readable(key);
    String payloadText = Line.readable(payload);
    String editedText = Line.readable(edited);
    return new Line(
        Line.FORMAT,
        row.getLong("id"),
        row.getString("consumer"),
        row.getString("origin"),
        keyText,
        keyText == null ? key : null,
        payloadText,
        payloadText == null ? payload : null,
        editedText,
        editedText == null ? edited : null,
        new ColumnCodec()
            .decodeHeaders(row.getBytes("headers")).stream().map(Line.Field::of).toList(),
        row.getLong("timestamp"),
        row.getString("sequence_number"),
        row.getString("kind"),
        row.getString("cause"),
        row.getString("verdict"),
        Rows.texts(row, "open_risks"),
        Rows.text(row, "summary"),
        Rows.text(row, "reason"),
        row.getInt("attempts"),
        Rows.instant(row, "failed_at"),
        new Line.Evidence(
            row.getObject("origin_hash", UUID.class),
            row.getObject("inbox_hash", UUID.class),
            row.getString("digest"),
            Rows.instant(row, "stored_at"),
            row.getBoolean("needs_fix"),
            row.getBoolean("overtaken"),
            Rows.texts(row, "risks"),
            Rows.texts(row, "accepted_risks"),
            row.getString("objection"),
            row.getInt("strikes"),
            row.getInt("redrives"),
            row.getInt("redrives_before")),
        Json.list(row.getString("steps"), Line.Step.class),
        Json.list(row.getString("history"), Line.Attempt.class),
        row.getString("stack_trace"));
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
