package dev.backstop.postgres.internal.triage;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.backstop.triage.Operator;
import dev.backstop.triage.TriageException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads an export file line by line, without ever holding a line's text. */
final class ExportReader {
  private final InputStream in;
  private final byte[] buffer = new byte[64 << 10];
  private int position;
  private int end;
  private long number;
  private long lineBytes;
  private boolean lineEnded;

  ExportReader(InputStream in) {
    this.in = in;
  }

  /**
   * The next line that is not blank; null at the end of the file.
   *
   * @param check converts the line, or throws {@link IllegalArgumentException} to say what is wrong
   */
  <T> @Nullable T next(Function<ExportLine, T> check) throws IOException {
    while (fill()) {
      number++;
      lineBytes = 0;
      lineEnded = false;
      if (number == 1 && (buffer[0] & 0xfe) == 0xfe) {
        throw broken("it is UTF-16; convert the file to UTF-8");
      }
      // Each line's parser skips a byte order mark, so files may also be concatenated.
      try (JsonParser json = ExportJson.MAPPER.createParser(new RestOfLine())) {
        if (json.nextToken() != null) {
          return checked(ExportJson.MAPPER.readValue(json, ExportLine.class), check);
        }
      } catch (JsonProcessingException | CharConversionException | TooLong e) {
        // Jackson's own message quotes the input, which may be a payload.
        throw broken(
            lineBytes > Operator.MAX_LINE_BYTES ? "it is longer than 64 MiB" : describe(e));
      }
    }
    return null;
  }

  /** How many bytes the last line had. */
  long lineBytes() {
    return lineBytes;
  }

  private <T> T checked(@Nullable ExportLine line, Function<ExportLine, T> check) {
    if (line == null) {
      throw broken("it is not one exported dead letter");
    }
    try {
      return check.apply(line);
    } catch (NumberFormatException e) {
      throw broken("it has text where a number belongs");
    } catch (IllegalArgumentException | TriageException e) {
      throw broken(String.valueOf(e.getMessage()));
    }
  }

  private TriageException broken(String why) {
    return TriageErrors.invalid(
        "line %d cannot be imported: %s. The lines before it are stored; mend it and import again",
        number, why);
  }

  private static String describe(IOException e) {
    if (String.valueOf(e.getMessage()).startsWith("Invalid UTF-8")) {
      return "it has text in another encoding; convert the file to UTF-8";
    }
    if (e instanceof JsonMappingException mapping
        && !(e.getCause() instanceof JsonProcessingException)) {
      return mapping.getPath().isEmpty()
          ? "it is not one exported dead letter"
          : "its '" + mapping.getPath().get(0).getFieldName() + "' is not as 'export' writes it";
    }
    return "it is not valid JSON, or is cut short";
  }

  private boolean fill() throws IOException {
    if (position == end) {
      position = 0;
      end = Math.max(0, in.read(buffer));
    }
    return position < end;
  }

  private final class RestOfLine extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (lineEnded || !fill()) {
        return -1;
      }
      int count = 0;
      while (count < length && position < end && !lineEnded) {
        byte next = buffer[position++];
        target[offset + count++] = next;
        lineEnded = next == '\n';
      }
      lineBytes += count;
      if (lineBytes > Operator.MAX_LINE_BYTES) {
        throw new TooLong();
      }
      return count;
    }
  }

  private static final class TooLong extends IOException {
    private static final long serialVersionUID = 1;
  }
}
