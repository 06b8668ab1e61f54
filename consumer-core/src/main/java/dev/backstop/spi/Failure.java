package dev.backstop.spi;

import dev.backstop.FailureKind;
import java.util.function.UnaryOperator;

/**
 * A failed attempt, with text that is fit to store.
 *
 * @param cause the id shared by failures with the same kind and summary
 * @param summary what failed and where, free of the message's data
 * @param reason what the exception said
 */
public record Failure(
    FailureKind kind, String cause, String summary, String reason, String stackTrace) {
  Failure withText(UnaryOperator<String> rewrite) {
    return new Failure(
        kind, cause, rewrite.apply(summary), rewrite.apply(reason), rewrite.apply(stackTrace));
  }
}
