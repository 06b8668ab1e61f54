package dev.backstop.cli.console;

import dev.backstop.cli.text.Words;
import dev.backstop.triage.TriageException;
import io.javalin.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Ends a request with an error page. The message names the remedy. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final HttpStatus status;
  private final String title;

  Refusal(HttpStatus status, String title, String message) {
    super(message, null, false, false);
    this.status = status;
    this.title = title;
  }

  static Refusal invalid(@Nullable String message) {
    return new Refusal(
        HttpStatus.BAD_REQUEST,
        "That input cannot be used",
        Words.sentence(String.valueOf(message)));
  }

  static Refusal noSuchPage() {
    return new Refusal(
        HttpStatus.NOT_FOUND,
        "There is no such page",
        "Check the address, or start again from the overview.");
  }

  static Refusal of(TriageException failure) {
    String message = Words.sentence(String.valueOf(failure.getMessage()));
    return switch (failure.problem()) {
      case INVALID -> invalid(message);
      case NOT_FOUND -> new Refusal(HttpStatus.NOT_FOUND, "Not found", message);
      case REFUSED -> new Refusal(HttpStatus.CONFLICT, "Refused", message);
      case UNAVAILABLE ->
          new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "The database is not answering", message);
    };
  }

  HttpStatus status() {
    return status;
  }

  String title() {
    return title;
  }
}
