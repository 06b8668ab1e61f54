package dev.backstop.internal.policy;

import dev.backstop.FailureKind;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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

  // By name, since some live in optional modules. IOException is absent: parsers throw it too.
  private static final Set<String> TRANSIENT_TYPES =
      Set.of(
          TransientException.class.getName(),
          WaitException.class.getName(),
          StoreBusyException.class.getName(),
          StoreUnavailableException.class.getName(),
          "java.io.InterruptedIOException",
          "java.net.SocketException",
          "java.net.UnknownHostException",
          "java.net.http.HttpTimeoutException",
          "java.nio.channels.ClosedChannelException",
          "java.sql.SQLRecoverableException",
          "java.sql.SQLTransientException",
          "java.util.concurrent.TimeoutException",
          "org.apache.kafka.common.errors.RetriableException");

  private final List<Function<Throwable, Optional<FailureKind>>> rules;

  /** A classifier that asks these rules first. */
  public Classifier(List<Function<Throwable, Optional<FailureKind>>> rules) {
    this.rules = rules;
  }

  /** The kind of a handler's failure. */
  public FailureKind kindOf(Throwable failure) {
    List<Throwable> chain = Causes.chain(failure);
    if (chain.stream().anyMatch(InDoubtException.class::isInstance)) {
      return FailureKind.IN_DOUBT;
    }
    return rules.stream()
        .flatMap(rule -> chain.stream().flatMap(link -> ask(rule, link).stream()))
        .findFirst()
        .or(() -> chain.stream().flatMap(link -> builtIn(link).stream()).findFirst())
        .orElse(FailureKind.UNEXPECTED);
  }

  /** The kind of a failure to decode a message or to find its idempotency key. */
  public FailureKind kindOfDecoding(Throwable failure) {
    return kindOf(failure) == FailureKind.TRANSIENT
        ? FailureKind.TRANSIENT
        : FailureKind.UNDECODABLE;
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
    if (link instanceof PermanentException) {
      return Optional.of(FailureKind.PERMANENT);
    }
    for (Class<?> type = link.getClass(); type != null; type = type.getSuperclass()) {
      if (TRANSIENT_TYPES.contains(type.getName())) {
        return Optional.of(FailureKind.TRANSIENT);
      }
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
