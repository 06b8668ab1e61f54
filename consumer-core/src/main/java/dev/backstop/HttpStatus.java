package dev.backstop;

import dev.backstop.internal.policy.HttpAnswer;
import dev.backstop.internal.policy.WaitException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns an HTTP status into the failure that it means for a message.
 *
 * <ul>
 *   <li>2xx passes.
 *   <li>408, 429 and 5xx are transient, and Retry-After is honoured.
 *   <li>401 and 403 are the consumer's fault, not the message's: it waits as in an outage.
 *   <li>Any other 4xx is permanent.
 *   <li>The rest, such as a redirect that was not followed, is unexpected.
 * </ul>
 */
public final class HttpStatus {
  private static final Pattern SECONDS = Pattern.compile("\\d{1,9}");

  private HttpStatus() {}

  /** Returns the response if its status is 2xx, and throws otherwise. */
  public static <T> HttpResponse<T> check(HttpResponse<T> response) {
    check(response.statusCode(), response.headers().firstValue("Retry-After").orElse(null));
    return response;
  }

  /**
   * Returns if the status is 2xx, and throws otherwise.
   *
   * @param retryAfter the Retry-After header, in seconds or as a date; ignored if it is neither
   */
  public static void check(int status, @Nullable String retryAfter) {
    if (status / 100 != 2) {
      throw failure(status, retryAfter);
    }
  }

  /**
   * Whether {@link #check} threw this for a status by which a server says it did nothing: any 4xx
   * but 408 and 409. Meant for {@link Dependency.Builder#notPerformedWhen}.
   */
  public static boolean isRejection(Throwable failure) {
    return failure.getCause() instanceof HttpAnswer answer
        && answer.status() / 100 == 4
        && answer.status() != 408
        && answer.status() != 409;
  }

  private static RuntimeException failure(int status, @Nullable String retryAfter) {
    HttpAnswer answer = new HttpAnswer(status);
    String reason = "HTTP " + status;
    if (status == 408 || status == 429 || status / 100 == 5) {
      Duration after = retryAfter == null ? null : delay(retryAfter.strip());
      RuntimeException failure =
          after == null ? new TransientException(reason) : new TransientException(reason, after);
      failure.initCause(answer);
      return failure;
    }
    if (status == 401 || status == 403) {
      return new WaitException(
          reason + ": check the consumer's credentials",
          Duration.ofMillis(ThreadLocalRandom.current().nextLong(5_000, 15_000)),
          answer);
    }
    return status / 100 == 4
        ? new PermanentException(reason, answer)
        : new IllegalStateException(reason, answer);
  }

  private static @Nullable Duration delay(String retryAfter) {
    if (SECONDS.matcher(retryAfter).matches()) {
      return Duration.ofSeconds(Long.parseLong(retryAfter));
    }
    try {
      Instant at =
          ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant();
      Duration left = Duration.between(Instant.now(), at);
      return left.isNegative() ? null : left;
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
