package dev.backstop.it.effects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** An HTTP client's own exceptions count as those of {@code HttpStatus.check} do. */
class HttpClientsTest extends EffectsFixture {
  // Left to itself, Spring picks Apache's client, which sleeps through Retry-After and tries again.
  private final RestClient client =
      RestClient.builder().requestFactory(new JdkClientHttpRequestFactory()).build();

  @BeforeEach
  void useAQueue() {
    use(Broker.SQS_STANDARD);
  }

  @Test
  void a503InACallOpensTheBreakerAndMakesNoDeadLetter() {
    endpoint.behaviour = body -> 503;
    Dependency psp = psp().tries(1).breaker(2, 2).openFor(Duration.ofMillis(300)).build();
    List<String> payloads = Rig.payloads(10, 1);
    rig.send(payloads);
    rig.start(
        (message, ctx) -> {
          ctx.run(psp, "charge", key -> post());
          ctx.writeOnCommit(Rig.BOOK, message.payload());
        });

    Rig.await(() -> assertThat(gauge("backstop.dependency.breaker.open")).isOne());
    endpoint.behaviour = body -> 200;

    rig.awaitLedger(payloads);
  }

  @Test
  void aBare503IsTransientAndItsRetryAfterIsHonoured() {
    endpoint.behaviour = body -> 503;
    rig.start((message, ctx) -> post());
    rig.send("a-1");
    awaitDead("a-1 transient safe");

    endpoint.retryAfter = "3600";
    rig.send("b-1");

    awaitStored("a-1 dead 3", "b-1 parked 1");
    assertThat(column("due_at > now() + interval '50 minutes'", "b-1")).isEqualTo("t");
  }

  private void post() {
    client.post().uri(endpoint.uri).body("charge").retrieve().toBodilessEntity();
  }
}
