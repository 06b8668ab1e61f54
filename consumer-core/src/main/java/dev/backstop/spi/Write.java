package dev.backstop.spi;

import java.lang.reflect.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One checked statement with its arguments, made by the store. */
public record Write(String sql, List<@Nullable Object> args) {
  private static final int OBJECT = 24;

  /** About how much memory it takes, without its SQL, which many writes share. */
  public long footprint() {
    long bytes = 3 * OBJECT;
    for (Object arg : args) {
      bytes += Integer.BYTES + footprint(arg);
    }
    return bytes;
  }

  private static long footprint(@Nullable Object value) {
    if (value == null) {
      return 0;
    } else if (value instanceof String text) {
      return 2L * OBJECT + text.length();
    } else if (value instanceof Number || value instanceof Boolean || value instanceof UUID) {
      return OBJECT;
    } else if (value instanceof Temporal) {
      return 4 * OBJECT;
    } else if (value instanceof byte[] bytes) {
      return OBJECT + (long) bytes.length;
    } else if (value instanceof @Nullable Object[] elements) {
      long bytes = OBJECT;
      for (Object element : elements) {
        bytes += Integer.BYTES + footprint(element);
      }
      return bytes;
    } else if (value.getClass().isArray()) {
      return OBJECT + (long) Long.BYTES * Array.getLength(value);
    }
    try {
      if (value instanceof Blob blob) {
        return blob.length();
      }
      // The rest, such as the driver's typed values, are sent as their text.
      return value instanceof Clob clob ? 2 * clob.length() : footprint(value.toString());
    } catch (SQLException e) {
      throw new IllegalStateException("the store's copy of a large object has no length", e);
    }
  }
}
