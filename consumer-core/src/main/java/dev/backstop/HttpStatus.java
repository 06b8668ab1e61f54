package dev.backstop;

import dev.backstop.internal.policy.HttpAnswer;
import dev.backstop.internal.policy.RetryAfter;
import dev.backstop.internal.policy.WaitException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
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
  private HttpStatus() {}

  /** Returns the response if its status is 2xx, and throws otherwise. */
  public static <T> HttpResponse<T> check(HttpResponse<T> response) {
    if (response.statusCode() / 100 != 2) {
      throw failure(
          new HttpAnswer(response.statusCode(), followsPerformedRequest(response)),
          response.headers().firstValue(RetryAfter.HEADER).orElse(null));
    }
    return response;
  }

  /**
   * Returns if the status is 2xx, and throws otherwise.
   *
   * @param retryAfter the Retry-After header, in seconds or as a date; ignored if it is neither
   */
  public static void check(int status, @Nullable String retryAfter) {
    if (status / 100 != 2) {
      throw failure(new HttpAnswer(status, false), retryAfter);
    }
  }

  /**
   * Whether {@link #check} threw this for a status by which a server says it did nothing: any 4xx
   * but 408 and 409. Meant for {@link Dependency.Builder#notPerformedWhen}.
   *
   * <p>A status that came after a redirect says nothing about the first request. {@link
   * #check(HttpResponse)} sees that, and its failure is then no rejection. With other clients, turn
   * redirects off.
   */
  public static boolean isRejection(Throwable failure) {
    return failure.getCause() instanceof HttpAnswer answer
        && !answer.redirected()
        && answer.status() / 100 == 4
        && answer.status() != 408
        && answer.status() != 409;
  }

  /** Only 307 and 308 say that the request was not carried out, and must be sent elsewhere. */
  private static boolean followsPerformedRequest(HttpResponse<?> response) {
    return response
        .previousResponse()
        .filter(
            previous -> {
              int status = previous.statusCode();
              return (status / 100 == 3 && status != 307 && status != 308)
                  || followsPerformedRequest(previous);
            })
        .isPresent();
  }

  private static RuntimeException failure(HttpAnswer answer, @Nullable String retryAfter) {
    int status = answer.status();
    String reason = "HTTP " + status;
    if (HttpAnswer.isTransient(status)) {
      Duration after = retryAfter == null ? null : RetryAfter.parse(retryAfter).orElse(null);
      RuntimeException failure =
          after == null ? new TransientException(reason) : new TransientException(reason, after);
      failure.initCause(answer);
      return failure;
    }
    if (HttpAnswer.refusesCredentials(status)) {
      return new WaitException(
          reason + ": check the consumer's credentials",
          Duration.ofMillis(ThreadLocalRandom.current().nextLong(5_000, 15_000)),
          answer);
    }
    return status / 100 == 4
        ? new PermanentException(reason, answer)
        : new IllegalStateException(reason, answer);
  }
}
