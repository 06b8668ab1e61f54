package dev.backstop.internal.effects;

import com.fasterxml.jackson.core.JacksonException;
import dev.backstop.FailureKind;
import dev.backstop.internal.policy.Causes;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.policy.WaitException;
import java.io.IOException;
import java.time.Duration;

/** Reads what the failure of a call says about its dependency. */
final class CallFailures {
  private final Classifier classifier;

  CallFailures(Classifier classifier) {
    this.classifier = classifier;
  }

  /**
   * Whether the call was refused, by a protection or for our credentials, so that no try can help.
   */
  static boolean isRefusal(Throwable failure) {
    return Causes.find(failure, WaitException.class).isPresent();
  }

  /** Whether the dependency could not serve the call now. */
  boolean isUnavailable(Throwable failure) {
    FailureKind kind = classifier.kindOf(failure);
    return isRefusal(failure)
        || kind == FailureKind.TRANSIENT
        || (kind == FailureKind.UNEXPECTED && isBrokenConnection(failure));
  }

  /** The least wait that the failure asks for; zero if it asks for none. */
  static Duration retryAfter(Throwable failure) {
    return Classifier.retryAfter(failure).orElse(Duration.ZERO);
  }

  /** Throws what a call threw. Its only checked exception is the {@code E} it declared. */
  @SuppressWarnings("unchecked")
  static <E extends Throwable> RuntimeException rethrow(Throwable failure) throws E {
    throw (E) failure;
  }

  /** HTTP clients report a server that hangs up, or a failed handshake, as any IOException. */
  private static boolean isBrokenConnection(Throwable failure) {
    return Causes.find(failure, IOException.class).isPresent()
        && Causes.find(failure, JacksonException.class).isEmpty()
        && !Classifier.hasHttpStatus(failure);
  }
}
