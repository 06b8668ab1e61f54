package dev.backstop.spi;

import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a user's supplier for credentials, and keeps its last answer for when it fails: a file is
 * empty or missing for a moment while it is replaced, and a secret manager has outages.
 * Thread-safe.
 */
public final class CurrentCredentials {
  private static final Logger log = LoggerFactory.getLogger(CurrentCredentials.class);

  private final String server;
  private final Supplier<Credentials> supplier;
  private @Nullable Credentials last;
  private @Nullable String failure;

  /**
   * Does not ask yet.
   *
   * @param server whom they are for, such as {@code Kafka at host:9092}
   */
  public CurrentCredentials(String server, Supplier<Credentials> supplier) {
    this.server = server;
    this.supplier = supplier;
  }

  /**
   * The supplier's answer, or else its last one.
   *
   * @throws BackstopException if it has never answered
   */
  public Credentials get() {
    Credentials answer;
    try {
      answer = supplier.get();
    } catch (Exception e) { // Kotlin and Lombok throw checked ones too
      return failed(describe(e));
    }
    return answer == null ? failed("the supplier returned null") : answered(answer);
  }

  private synchronized Credentials answered(Credentials answer) {
    if (last != null && !answer.equals(last)) {
      log.info("The credentials for {} have changed. New connections use them.", server);
    } else if (failure != null) {
      log.info("The credentials for {} can be read again.", server);
    }
    failure = null;
    last = answer;
    return answer;
  }

  private synchronized Credentials failed(String why) {
    if (last == null) {
      throw new BackstopException("Cannot get the credentials for %s: %s.".formatted(server, why));
    }
    if (!why.equals(failure)) {
      log.warn("Cannot get the credentials for {}: {}. The last ones stay in use.", server, why);
    }
    failure = why;
    return last;
  }

  /** A parser's message quotes what it could not parse, so only types and places are given. */
  private static String describe(Exception failure) {
    if (failure instanceof BackstopException) {
      return String.valueOf(failure.getMessage());
    }
    return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(5)
        .map(
            cause ->
                cause.getClass().getName()
                    + Stream.of(cause.getStackTrace())
                        .findFirst()
                        .map(at -> " at " + at)
                        .orElse(""))
        .collect(Collectors.joining(", caused by ", "the supplier threw ", ""));
  }
}
