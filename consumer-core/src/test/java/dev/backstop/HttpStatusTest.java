package dev.backstop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.backstop.internal.policy.WaitException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpStatusTest {
  @Test
  void everyStatusHasItsTreatment() {
    for (int status = 100; status < 600; status++) {
      Throwable failure = failure(status, null);
      if (status / 100 == 2) {
        assertThat(failure).isNull();
      } else if (status == 408 || status == 429 || status >= 500) {
        assertThat(failure).isInstanceOf(TransientException.class);
      } else if (status == 401 || status == 403) {
        assertThat(failure).isInstanceOf(WaitException.class);
      } else if (status >= 400) {
        assertThat(failure).isInstanceOf(PermanentException.class);
      } else {
        assertThat(failure).isInstanceOf(IllegalStateException.class);
      }
    }
  }

  @Test
  void retryAfterIsReadAsSecondsOrAsADate() {
    String inAnHour =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));

    assertThat(retryAfter(" 120 ")).contains(Duration.ofMinutes(2));
    assertThat(retryAfter(inAnHour).orElseThrow())
        .isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "soon", "-5", "99999999999999999999", "Tue, 3 Jun 2008 11:05:30 GMT"})
  void anUnusableRetryAfterIsIgnored(String header) {
    assertThat(retryAfter(header)).isEmpty();
  }

  @Test
  void onlyAClientErrorThatSaysNothingWasDoneIsARejection() {
    assertThat(
            IntStream.of(302, 400, 401, 402, 408, 409, 429, 500, 503)
                .filter(status -> HttpStatus.isRejection(failure(status, null))))
        .containsExactly(400, 401, 402, 429);
    assertThat(HttpStatus.isRejection(new PermanentException("HTTP 400"))).isFalse();
  }

  private static Optional<Duration> retryAfter(String header) {
    return ((TransientException) failure(429, header)).retryAfter();
  }

  private static Throwable failure(int status, String retryAfter) {
    return catchThrowable(() -> HttpStatus.check(status, retryAfter));
  }
}
