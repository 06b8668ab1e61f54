package dev.backstop.postgres.internal.database;

import dev.backstop.BackstopException;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreRefusedException;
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
      Set.of("57P01", "57P02", "57P03", "57P05", "25006", "40003");
  // The server ends a session whose transaction was idle, or lasted, for too long.
  private static final Set<String> TOO_SLOW = Set.of("25P03", "25P04");
  private static final Set<String> LOCK_CONFLICTS = Set.of("55P03", "40P01", "40001");
  private static final String CANCELLED = "57014";

  // Faults in a statement or its data, as opposed to the server's state or the way to it.
  private static final Set<String> REFUSAL_CLASSES =
      Set.of("07", "0A", "21", "22", "23", "26", "2F", "38", "39", "3F", "42", "44", "54", "P0");
  // One statement can run out of these by itself: memory or locks, and temp_file_limit.
  private static final Set<String> OWN_LIMITS = Set.of("53200", "53400");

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
    boolean soundsLikeOne =
        state.startsWith("08")
            || (state.startsWith("53") && !OWN_LIMITS.contains(state))
            || OUTAGES.contains(state);
    return (soundsLikeOne && !isSecondHand(failure))
        || CitusErrors.isLostWorker(serverMessage(failure));
  }

  /** Whether the code is a function's choice, or tells of another server, as dblink's does. */
  private static boolean isSecondHand(Throwable failure) {
    ServerErrorMessage error = serverMessage(failure);
    // PgBouncer's errors name no routine.
    String routine = error == null ? null : error.getRoutine();
    return error != null
        && routine != null
        && (routine.equals("exec_stmt_raise")
            || (state(failure).startsWith("08") && !"FATAL".equals(error.getSeverity())));
  }

  /** Whether this failure makes HikariCP or the server close a connection, with no outage. */
  public static boolean causesHangUp(Throwable failure) {
    String state = state(failure);
    return (state.equals("0A000")
            || state.startsWith("08")
            || state.startsWith("57P0")
            || TOO_SLOW.contains(state))
        && !isOutage(failure);
  }

  /** Whether the transaction lost a race with another, at REPEATABLE READ or SERIALIZABLE. */
  public static boolean isSerializationFailure(Throwable failure) {
    return state(failure).equals("40001");
  }

  /** Whether the statement names something that is missing, forbidden or of another kind. */
  public static boolean isAboutNames(Throwable failure) {
    String state = state(failure);
    return state.startsWith("42") || state.startsWith("3F");
  }

  /** Whether a text has a character that the database's encoding lacks. */
  public static boolean isUntranslatable(Throwable failure) {
    return state(failure).equals("22P05");
  }

  /** Whether an earlier statement had failed. The driver gives that one as the cause. */
  public static boolean isInFailedTransaction(Throwable failure) {
    return sqlFailures(failure).stream().anyMatch(sql -> "25P02".equals(sql.getSQLState()));
  }

  /** Whether it waited too long for a lock, or lost a deadlock or a race to serialize. */
  public static boolean isLockConflict(Throwable failure) {
    return LOCK_CONFLICTS.contains(state(failure));
  }

  public static boolean isContention(Throwable failure) {
    return isLockConflict(failure)
        || state(failure).equals(CANCELLED)
        || TOO_SLOW.contains(state(failure));
  }

  public static @Nullable ServerErrorMessage serverMessage(Throwable failure) {
    return innermost(failure) instanceof PSQLException e ? e.getServerErrorMessage() : null;
  }

  /** The meaning of a failure of Backstop's own SQL, for which no message is to blame. */
  public static BackstopException translate(Exception failure) {
    if (failure instanceof StoreBusyException busy) {
      return busy;
    }
    // A failed batch quotes its parameters, so only the server's own exception is kept.
    Throwable cause = Objects.<Throwable>requireNonNullElse(innermost(failure), failure);
    if (isContention(failure)) {
      return new StoreBusyException("PostgreSQL is busy: " + describe(failure), cause);
    }
    return isRefusal(failure)
        ? new StoreRefusedException(
            "PostgreSQL refuses a statement of Backstop's own: %s (SQLSTATE %s)"
                .formatted(describe(failure), state(failure)),
            cause)
        : new StoreUnavailableException(
            "PostgreSQL is unavailable: " + describe(failure) + remedy(failure),
            cause,
            isPartialOutage(failure));
  }

  /** The one outage that waiting may not end. */
  private static String remedy(Throwable failure) {
    return state(failure).equals("28P01")
        ? ". If the password has changed, update its file or supplier; a fixed one needs a restart"
        : "";
  }

  /** The server lacks space or memory, or some of its files are damaged. */
  private static boolean isPartialOutage(Throwable failure) {
    String state = state(failure);
    return (state.startsWith("53") && !state.equals("53300"))
        || state.startsWith("58")
        || state.startsWith("XX");
  }

  private static boolean isRefusal(Throwable failure) {
    String state = state(failure);
    return state.equals("53400")
        || (state.length() == 5 && REFUSAL_CLASSES.contains(state.substring(0, 2)));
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
