package dev.backstop.postgres.internal.database;

import dev.backstop.BackstopException;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Reads what a failure of the database means. */
public final class SqlErrors {
  private static final Set<String> OUTAGES =
      Set.of("57P01", "57P02", "57P03", "57P05", "25P03", "25P04", "25006", "40003");
  private static final Set<String> CONTENTION = Set.of("55P03", "40P01", "40001", "57014");

  private SqlErrors() {}

  /** The innermost SQLSTATE, or the empty string. */
  public static String state(Throwable failure) {
    SQLException sql = innermost(failure);
    return sql == null ? "" : Objects.toString(sql.getSQLState(), "");
  }

  /** What the server or the driver said, without the detail, which may quote a row. */
  public static String describe(Throwable failure) {
    SQLException sql = innermost(failure);
    ServerErrorMessage server = serverMessage(failure);
    String text = server != null ? server.getMessage() : sql != null ? sql.getMessage() : null;
    return text == null
        ? failure.getClass().getName()
        : text.lines()
            .findFirst()
            .orElse("")
            .replaceFirst("\\.?( Check that the hostname.*)?$", "");
  }

  public static boolean isOutage(Throwable failure) {
    String state = state(failure);
    return state.startsWith("08") || state.startsWith("53") || OUTAGES.contains(state);
  }

  /** Whether an earlier statement had failed. The driver gives that one as the cause. */
  public static boolean isInFailedTransaction(Throwable failure) {
    return sqlFailures(failure).stream().anyMatch(sql -> "25P02".equals(sql.getSQLState()));
  }

  public static boolean isContention(Throwable failure) {
    return CONTENTION.contains(state(failure));
  }

  public static @Nullable ServerErrorMessage serverMessage(Throwable failure) {
    return innermost(failure) instanceof PSQLException e ? e.getServerErrorMessage() : null;
  }

  /** The meaning of a failure of Backstop's own SQL, for which no message is to blame. */
  public static BackstopException translate(Exception failure) {
    // A failed batch quotes its parameters, so only the server's own exception is kept.
    Throwable cause = Objects.<Throwable>requireNonNullElse(innermost(failure), failure);
    return isContention(failure)
        ? new StoreBusyException("PostgreSQL is busy: " + describe(failure), cause)
        : new StoreUnavailableException("PostgreSQL is unavailable: " + describe(failure), cause);
  }

  public static @Nullable SQLException innermost(Throwable failure) {
    return sqlFailures(failure).stream()
        .reduce((outer, inner) -> inner.getSQLState() != null ? inner : outer)
        .orElse(null);
  }

  private static List<SQLException> sqlFailures(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(32)
        .filter(SQLException.class::isInstance)
        .map(SQLException.class::cast)
        .toList();
  }
}
