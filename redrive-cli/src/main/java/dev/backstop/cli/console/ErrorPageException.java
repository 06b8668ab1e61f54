package dev.backstop.cli.console;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.TriageException;
import io.javalin.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Ends a request with an error page. The message names the remedy. */
final class ErrorPageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final HttpStatus status;
  private final String title;

  ErrorPageException(HttpStatus status, String title, String message) {
    super(message, null, false, false);
    this.status = status;
    this.title = title;
  }

  static ErrorPageException invalid(@Nullable String message) {
    return new ErrorPageException(
        HttpStatus.BAD_REQUEST,
        "That input cannot be used",
        HumanFormat.sentence(String.valueOf(message)));
  }

  static ErrorPageException noSuchPage() {
    return new ErrorPageException(
        HttpStatus.NOT_FOUND,
        "There is no such page",
        "Check the address, or start again from the overview.");
  }

  static ErrorPageException of(TriageException failure) {
    String message = HumanFormat.sentence(String.valueOf(failure.getMessage()));
    return switch (failure.problem()) {
      case INVALID -> invalid(message);
      case NOT_FOUND -> new ErrorPageException(HttpStatus.NOT_FOUND, "Not found", message);
      case REFUSED -> new ErrorPageException(HttpStatus.CONFLICT, "Refused", message);
      case UNAVAILABLE ->
          new ErrorPageException(
              HttpStatus.SERVICE_UNAVAILABLE, "The database is not answering", message);
    };
  }

  /** A failure as something that the person can mend in their form. Throws any other. */
  static ErrorPageException mendable(RuntimeException failure) {
    RuntimeException worded = failure instanceof TriageException triage ? of(triage) : failure;
    if (worded instanceof ErrorPageException refusal && !refusal.status.isServerError()) {
      return refusal;
    }
    throw worded;
  }

  HttpStatus status() {
    return status;
  }

  String title() {
    return title;
  }
}
