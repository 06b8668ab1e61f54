package dev.backstop.postgres.internal.writes;

import dev.backstop.PermanentException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteStreamWriter;
import org.postgresql.util.PGobject;

/**
 * Turns a queued write's arguments into values that the driver takes and nobody can change: the
 * handler may reuse its objects long before the write runs.
 */
final class WriteArguments {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class);
  private static final Set<Class<?>> OBJECT_ELEMENTS =
      Set.of(
          String.class,
          Boolean.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);

  private WriteArguments() {}

  /** Text whose type PostgreSQL takes from where it stands, as it does for a literal. */
  private record Untyped(String text) {}

  /**
   * Copies or converts the argument for the placeholder with this index.
   *
   * @throws PermanentException if it has no PostgreSQL type, which no further attempt would change
   */
  static @Nullable Object copy(@Nullable Object arg, int index, SqlText statement) {
    if (arg == null || IMMUTABLE.contains(arg.getClass())) {
      return arg;
    } else if (arg instanceof Enum<?> constant) {
      // Elsewhere, as in concat(?), PostgreSQL could not tell the type.
      return statement.typedByPlace().get(index) ? new Untyped(constant.name()) : constant.name();
    }
    Object copy;
    try {
      copy = arg.getClass().isArray() ? array(arg) : object(arg);
    } catch (SQLException | IOException e) {
      throw new IllegalArgumentException(
          "argument %d of writeOnCommit cannot be read".formatted(index + 1), e);
    }
    if (copy == null) {
      throw new PermanentException(
          "argument %d of writeOnCommit is a %s, which has no PostgreSQL type. %s"
              .formatted(index + 1, arg.getClass().getTypeName(), remedy(arg)));
    }
    return copy;
  }

  static void bind(PreparedStatement statement, int position, @Nullable Object value)
      throws SQLException {
    if (value instanceof Untyped untyped) {
      statement.setObject(position, untyped.text(), Types.OTHER);
    } else {
      statement.setObject(position, value);
    }
  }

  @SuppressWarnings("JavaUtilDate") // the handler's choice
  private static @Nullable Object object(Object arg) throws SQLException, IOException {
    if (arg instanceof Instant instant) {
      return instant.atOffset(ZoneOffset.UTC);
    } else if (arg instanceof ZonedDateTime zoned) {
      return zoned.toOffsetDateTime();
    } else if (arg instanceof Duration || arg instanceof Period) {
      return typed("interval", arg.toString());
    } else if (arg instanceof Date date) {
      boolean ofJdbc =
          arg instanceof Timestamp || arg instanceof java.sql.Date || arg instanceof Time;
      return ofJdbc ? date.clone() : new Timestamp(date.getTime());
    } else if (arg instanceof Calendar calendar) {
      return new Timestamp(calendar.getTimeInMillis());
    } else if (arg instanceof PGobject object) {
      return typed(object.getType(), object.getValue());
    } else if (arg instanceof Number) {
      return typed("numeric", arg.toString());
    } else if (arg instanceof CharSequence) {
      return arg.toString();
    } else if (arg instanceof Map<?, ?> map) {
      Map<String, @Nullable String> hstore = new LinkedHashMap<>();
      map.forEach((key, value) -> hstore.put(String.valueOf(key), Objects.toString(value, null)));
      return hstore;
    }
    return contents(arg);
  }

  /** JDBC's handles, which their owner may free or close. */
  private static @Nullable Object contents(Object arg) throws SQLException, IOException {
    if (arg instanceof java.sql.Array array) {
      return typed(array.getBaseTypeName() + "[]", array.toString());
    } else if (arg instanceof SQLXML xml) {
      return typed("xml", xml.getString());
    } else if (arg instanceof Blob blob) {
      return new SerialBlob(blob);
    } else if (arg instanceof Clob clob) {
      return new SerialClob(clob);
    } else if (arg instanceof ByteStreamWriter writer) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      writer.writeTo(() -> bytes);
      return bytes.toByteArray();
    }
    return null;
  }

  private static @Nullable Object array(Object array) throws SQLException {
    if (array instanceof byte[] bytes) {
      return bytes.clone();
    } else if (array instanceof UUID[] || array instanceof BigDecimal[]) {
      return typed(
          array instanceof UUID[] ? "uuid[]" : "numeric[]",
          Arrays.stream((Object[]) array)
              .map(element -> Objects.toString(element, "NULL"))
              .collect(Collectors.joining(",", "{", "}")));
    }
    Class<?> element = array.getClass();
    while (element.isArray()) {
      element = element.getComponentType();
    }
    boolean known =
        element.isPrimitive() ? element != char.class : OBJECT_ELEMENTS.contains(element);
    return known ? deepCopy(array) : null;
  }

  private static Object deepCopy(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    if (copy instanceof @Nullable Object[] rows && copy.getClass().getComponentType().isArray()) {
      for (int i = 0; i < length; i++) {
        Object row = rows[i];
        rows[i] = row == null ? null : deepCopy(row);
      }
    }
    return copy;
  }

  private static PGobject typed(String type, @Nullable String value) throws SQLException {
    PGobject object = new PGobject();
    object.setType(type);
    object.setValue(value);
    return object;
  }

  private static String remedy(Object arg) {
    if (arg instanceof Optional) {
      return "Pass its value, with orElse(null).";
    }
    return arg instanceof Collection || arg.getClass().isArray()
        ? "For an array, pass one such as String[], long[] or UUID[]. For JSON, pass its text and write ?::jsonb."
        : "Pass a String, a number, a java.time value, a UUID or byte[]. For JSON, pass its text and write ?::jsonb.";
  }
}
