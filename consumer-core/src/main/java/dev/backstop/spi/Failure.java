package dev.backstop.spi;

import dev.backstop.FailureKind;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A failed attempt, with text that is fit to store.
 *
 * @param cause the id shared by failures with the same kind and summary
 * @param summary what failed and where, free of the message's data
 * @param reason what the exception said
 * @param readableView of the message that failed, or null
 */
public record Failure(
    FailureKind kind,
    String cause,
    String summary,
    String reason,
    String stackTrace,
    @Nullable String readableView) {

  /** A failure with no view of its message. */
  public Failure(FailureKind kind, String cause, String summary, String reason, String stackTrace) {
    this(kind, cause, summary, reason, stackTrace, null);
  }

  /** The same, with this view. */
  public Failure withReadableView(@Nullable String view) {
    return new Failure(kind, cause, summary, reason, stackTrace, view);
  }

  Failure withText(UnaryOperator<String> rewrite) {
    return new Failure(
        kind,
        cause,
        rewrite.apply(summary),
        rewrite.apply(reason),
        rewrite.apply(stackTrace),
        readableView == null ? null : rewrite.apply(readableView));
  }
}
