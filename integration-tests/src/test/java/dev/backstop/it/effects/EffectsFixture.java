package dev.backstop.it.effects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;

/** A rig and an HTTP endpoint for each test. */
abstract class EffectsFixture {
  static final Duration NEVER = Duration.ofHours(1);
  static final RetryPolicy NO_EARLY_RETRY = RetryPolicy.exponential(NEVER, NEVER);

  final Endpoint endpoint = new Endpoint();
  Rig rig;

  @AfterEach
  void closeFixture() {
    endpoint.close();
    if (rig != null) {
      rig.close();
    }
  }

  void use(Broker broker) {
    rig = new Rig(broker);
  }

  /** With a timeout that a loaded machine cannot reach, and no noticeable backoff. */
  static Dependency.Builder psp() {
    return Dependency.builder("psp")
        .timeout(Duration.ofSeconds(20))
        .totalTimeout(Duration.ofSeconds(25))
        .backoff(Duration.ofMillis(1), Duration.ofMillis(2));
  }

  /** Calls the endpoint with the payload, then books the payload. */
  MessageHandler<String> calling(Dependency dependency) {
    return (message, ctx) -> {
      ctx.call(dependency, "charge", key -> endpoint.post(message.payload(), key));
      ctx.writeOnCommit(Rig.BOOK, message.payload());
    };
  }

  /** Waits until the stored messages are exactly these, as "PAYLOAD STATE ATTEMPTS". */
  void awaitStored(String... expected) {
    Rig.await(
        () ->
            assertThat(
                    rig.query(
                        "select concat_ws(' ', encode(payload, 'escape'), state, attempts)"
                            + " from backstop.message"))
                .containsExactlyInAnyOrder(expected));
  }

  /** Waits until the dead letters are exactly these, as "PAYLOAD KIND VERDICT". */
  void awaitDead(String... expected) {
    Rig.await(
        () ->
            assertThat(
                    rig.query(
                        "select concat_ws(' ', encode(payload, 'escape'), kind, verdict)"
                            + " from backstop.judged_message where state = 'dead'"))
                .containsExactlyInAnyOrder(expected));
  }

  long idOf(String payload) {
    return Long.parseLong(column("id", payload));
  }

  String column(String expression, String payload) {
    return rig.query(
            "select " + expression + " from backstop.message where payload = ?",
            payload.getBytes(UTF_8))
        .get(0);
  }

  long calls(String result) {
    return (long)
        rig.meters.find("backstop.dependency.calls").tag("result", result).counters().stream()
            .mapToDouble(Counter::count)
            .sum();
  }

  double gauge(String name) {
    Gauge gauge = rig.meters.find(name).gauge();
    return gauge == null ? Double.NaN : gauge.value();
  }
}
