package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.TriageException.Problem;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;

/** Checks arguments, and words the failures of the triage API. */
final class TriageErrors {
  private static final int MAX_REASON = 2000;
  private static final int MAX_OPERATOR = 200;

  private TriageErrors() {}

  static TriageException invalid(String format, Object... args) {
    return of(Problem.INVALID, format, args);
  }

  static TriageException notFound(String format, Object... args) {
    return of(Problem.NOT_FOUND, format, args);
  }

  static TriageException refused(String format, Object... args) {
    return of(Problem.REFUSED, format, args);
  }

  private static TriageException of(Problem problem, String format, Object... args) {
    return new TriageException(problem, oneLine(String.format(Locale.ROOT, format, args)));
  }

  static String oneLine(String text) {
    return StoredText.line(text, 1000, ' ');
  }

  /** The dead letter that a statement found, or why it found none. */
  static <T> T deadLetterOrThrow(Transaction tx, long id, Optional<T> found) throws SQLException {
    if (found.isEmpty()) {
      throw noDeadLetter(tx, id);
    }
    return found.get();
  }

  static TriageException noDeadLetter(Transaction tx, long id) throws SQLException {
    return tx.sql("dead_letters.is_parked").bind("id", id).one(row -> row.getBoolean(1))
        ? notFound(
            "message %d is parked to run, not a dead letter; wait for its result, or 'give-up' on it",
            id)
        : notFound(
            "there is no dead letter %d; 'list' shows those there are, and 'audit' what was"
                + " redriven or discarded",
            id);
  }

  static TriageException withoutKey(CipherException failure) {
    return failure.isAboutOneValue()
        ? refused(
            "this needs a value that is %s; give the keyset that its consumer uses",
            failure.getMessage())
        : refused("%s", failure.getMessage());
  }

  /** For work on many messages, where the caller cannot know which one stopped it. */
  static TriageException withoutKey(long id, CipherException failure) {
    return failure.isAboutOneValue()
        ? refused(
            "message %d is %s; give the keyset that has that key, or leave the message out or discard it",
            id, failure.getMessage())
        : withoutKey(failure);
  }

  static TriageException noRedrive(long id) {
    return notFound("there is no redrive %d; 'redrives' shows those there are", id);
  }

  static String reason(String reason) {
    return required("reason", reason, MAX_REASON);
  }

  static String operator(String name) {
    return required("operator's name", name, MAX_OPERATOR);
  }

  private static String required(String what, String text, int maxLength) {
    if (text.isBlank()) {
      throw invalid("the %s is blank; give one for the audit trail", what);
    }
    if (text.length() > maxLength) {
      throw invalid("the %s is too long; keep it to %d characters", what, maxLength);
    }
    return StoredText.of(text.strip(), Integer.MAX_VALUE);
  }
}
