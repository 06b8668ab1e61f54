package dev.backstop.internal.policy;

import dev.backstop.FailureKind;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a failure its kind: by the user's rules first, then by the outermost cause that is known.
 */
public final class Classifier {
  /** The kinds that a rule may give. */
  public static final Set<FailureKind> RULE_KINDS =
      Set.of(FailureKind.TRANSIENT, FailureKind.UNEXPECTED, FailureKind.PERMANENT);

  private static final Logger log = LoggerFactory.getLogger(Classifier.class);

  private final List<Function<Throwable, Optional<FailureKind>>> rules;

  /** A classifier that asks these rules first. */
  public Classifier(List<Function<Throwable, Optional<FailureKind>>> rules) {
    this.rules = rules;
  }

  /** The kind of a handler's failure. */
  public FailureKind kindOf(Throwable failure) {
    return knownKind(Causes.chain(failure)).orElse(FailureKind.UNEXPECTED);
  }

  /** The kind of a failure to decode a message or to find its idempotency key. */
  public FailureKind kindOfDecoding(Throwable failure) {
    List<Throwable> chain = Causes.chain(failure);
    boolean passes =
        knownKind(chain)
            .map(FailureKind.TRANSIENT::equals)
            .orElseGet(() -> statuses(chain).anyMatch(HttpAnswer::refusesCredentials));
    return passes ? FailureKind.TRANSIENT : FailureKind.UNDECODABLE;
  }

  /**
   * Whether decoding failed because a server that it needs, such as a schema registry, is away or
   * refuses our credentials. The message is not to blame, so it waits and spends no attempt.
   */
  public boolean isOutageOfDecoder(Throwable failure) {
    List<Throwable> chain = Causes.chain(failure);
    return kindOfDecoding(failure) == FailureKind.TRANSIENT
        && (chain.stream().anyMatch(TransientExceptions::isNetworkFailure)
            || statuses(chain)
                .anyMatch(
                    status ->
                        HttpAnswer.isTransient(status) || HttpAnswer.refusesCredentials(status)));
  }

  /** Whether a server answered the request, so that the failure is not a broken connection. */
  public static boolean hasHttpStatus(Throwable failure) {
    return statuses(Causes.chain(failure)).anyMatch(status -> status >= 300);
  }

  /** The least wait that a failure asks for: a TransientException's, or a server's Retry-After. */
  public static Optional<Duration> retryAfter(Throwable failure) {
    return Causes.chain(failure).stream()
        .map(
            link ->
                link instanceof TransientException own
                    ? own.retryAfter()
                    : ClientExceptions.retryAfter(link))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Optional<FailureKind> knownKind(List<Throwable> chain) {
    if (chain.stream().anyMatch(InDoubtException.class::isInstance)) {
      return Optional.of(FailureKind.IN_DOUBT);
    }
    return rules.stream()
        .flatMap(rule -> chain.stream().flatMap(link -> ask(rule, link).stream()))
        .findFirst()
        .or(() -> chain.stream().flatMap(link -> builtIn(link).stream()).findFirst());
  }

  private static Stream<Integer> statuses(List<Throwable> chain) {
    return chain.stream().flatMap(link -> ClientExceptions.status(link).stream());
  }

  private static Optional<FailureKind> ask(
      Function<Throwable, Optional<FailureKind>> rule, Throwable link) {
    try {
      return rule.apply(link).filter(RULE_KINDS::contains);
    } catch (RuntimeException | Error e) {
      log.warn(
          "A classify rule threw {}, and is passed over for this failure", e.getClass().getName());
      return Optional.empty();
    }
  }

  private static Optional<FailureKind> builtIn(Throwable link) {
    if (link instanceof PermanentException || link instanceof UnrecordedStepException) {
      return Optional.of(FailureKind.PERMANENT);
    }
    if (TransientExceptions.include(link)
        || ClientExceptions.status(link).filter(HttpAnswer::isTransient).isPresent()) {
      return Optional.of(FailureKind.TRANSIENT);
    }
    return link instanceof SQLException sql
        ? Optional.ofNullable(sql.getSQLState())
            .filter(state -> state.length() == 5)
            .map(Classifier::bySqlState)
        : Optional.empty();
  }

  private static FailureKind bySqlState(String state) {
    return switch (state) {
      case "23503" -> FailureKind.UNEXPECTED; // a foreign key: the row it needs is often on its way
      case "55P03", "25P03", "25P04", "25006" -> FailureKind.TRANSIENT;
      default ->
          switch (state.substring(0, 2)) {
            case "08", "40", "53", "57" -> FailureKind.TRANSIENT;
            case "22", "23", "54" -> FailureKind.PERMANENT;
            default -> FailureKind.UNEXPECTED;
          };
    };
  }
}
