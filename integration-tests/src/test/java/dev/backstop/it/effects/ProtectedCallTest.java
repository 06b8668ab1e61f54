package dev.backstop.it.effects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.CallResult;
import dev.backstop.Dependency;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One call's way through its dependency. */
class ProtectedCallTest extends EffectsFixture {
  @BeforeEach
  void useAQueue() {
    use(Broker.SQS_STANDARD);
  }

  @Test
  void threeFailedTriesAreOneBreakerFailureAndAnOpenBreakerMakesNoRequest() {
    endpoint.behaviour = body -> 503;
    rig.start(
        rig.consumer(calling(psp().breaker(2, 2).openFor(NEVER).build())).retry(NO_EARLY_RETRY));

    rig.send("a-1");
    awaitStored("a-1 parked 1");
    assertThat(endpoint.requests).hasSize(3);
    assertThat(gauge("backstop.dependency.breaker.open")).isZero();

    rig.send("b-1");
    awaitStored("a-1 parked 1", "b-1 parked 0");
    assertThat(gauge("backstop.dependency.breaker.open")).isOne();

    rig.send("c-1");
    awaitStored("a-1 parked 1", "b-1 parked 0", "c-1 parked 0");
    assertThat(endpoint.bodies()).containsExactly("a-1", "a-1", "a-1", "b-1", "b-1", "b-1");
    assertThat(calls("failure")).isEqualTo(2);
    assertThat(calls("breaker-open")).isOne();
    assertThat(column("reason", "c-1")).isEqualTo("the breaker of psp is open");
  }

  @Test
  void aMessageThatAloneAlwaysFailsBecomesADeadLetterHavingSentOneKey() {
    endpoint.behaviour = body -> body.equals("bad-1") ? 500 : body.equals("gone-1") ? 404 : 200;
    rig.start(calling(psp().breaker(2, 2).openFor(NEVER).tries(2).build()));

    rig.send("bad-1", "gone-1");

    awaitStored("bad-1 dead 3", "gone-1 dead 1");
    awaitDead("bad-1 transient safe", "gone-1 permanent needs-fix");
    assertThat(column("summary", "gone-1")).startsWith("HTTP 404 at");
    assertThat(endpoint.requests).hasSize(3 * 2 + 1);
    assertThat(endpoint.requests.stream().map(Endpoint.Request::key).distinct())
        .hasSize(2)
        .allMatch(key -> UUID.fromString(key).version() == 4);
  }

  @Test
  void refusedCredentialsWaitAndRetryAfterIsHonoured() {
    endpoint.behaviour = body -> body.equals("denied-1") ? 401 : 429;
    endpoint.retryAfter = "7200";
    rig.start(calling(psp().openFor(NEVER).build()));

    rig.send("denied-1", "throttled-1");

    awaitStored("denied-1 parked 0", "throttled-1 parked 1");
    assertThat(endpoint.requests).hasSize(2);
    assertThat(column("due_at > now() + interval '110 minutes'", "throttled-1")).isEqualTo("t");
  }

  @Test
  void aFallbackIsVisibleAndCountedAndHidesNoPermanentFailure() {
    endpoint.behaviour = body -> body.startsWith("up") ? 200 : body.startsWith("down") ? 503 : 400;
    Dependency psp = psp().build();
    rig.start(
        (message, ctx) -> {
          String payload = message.payload();
          boolean tracked = ctx.tryRun(psp, "track", key -> endpoint.post(payload, key));
          CallResult<String> quote =
              ctx.callOrElse(psp, "quote", key -> endpoint.post(payload, key), () -> "guess");
          ctx.writeOnCommit(Rig.BOOK, tracked + " " + quote.isFallback() + " " + quote.value());
        });

    rig.send("up-1", "down-1", "wrong-1");

    rig.awaitLedger("true false receipt for up-1", "false true guess");
    awaitDead("wrong-1 permanent needs-fix");
    assertThat(rig.meters.get("backstop.dependency.fallbacks").counter().count()).isEqualTo(3);
  }

  @Test
  void oneTenantsBreakerLeavesTheOthersAlone() {
    endpoint.behaviour = body -> body.startsWith("down") ? Endpoint.HANG_UP : 200;
    Dependency psp = psp().breaker(2, 2).openFor(NEVER).build();
    rig.start(
        rig.consumer(
                (message, ctx) ->
                    calling(psp.forKey(Rig.keyOf(message.payload()))).handle(message, ctx))
            .retry(NO_EARLY_RETRY));
    rig.send("down-1", "down-2");
    Rig.await(() -> assertThat(gauge("backstop.dependency.breaker.open")).isOne());

    rig.send("down-3", "up-1");

    rig.awaitLedger("up-1");
    Rig.await(() -> assertThat(rig.stored("parked")).hasSize(3));
    assertThat(endpoint.bodies()).doesNotContain("down-3");
  }

  @Test
  void messagesPastTheRateLimitParkAndAllGetThroughOnTheirFirstAttempt() {
    Dependency psp = psp().rateLimit(10, Duration.ofSeconds(1)).maxWait(Duration.ZERO).build();
    List<String> payloads = Rig.payloads(10, 1);
    rig.send(payloads);
    long began = System.nanoTime();

    rig.start(calling(psp));

    rig.awaitLedger(payloads);
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(800));
    assertThat(calls("rate-limited")).isPositive();
    assertThat(rig.counted("retry")).isZero();
  }

  @Test
  void aTimedOutCallThatIgnoresInterruptionFreesItsHandlerAndKeepsItsBulkheadSlot() {
    CountDownLatch release = endpoint.hang();
    Dependency psp =
        psp().timeout(Duration.ofMillis(200)).maxConcurrentCalls(1).maxWait(Duration.ZERO).build();
    AtomicInteger started = new AtomicInteger();
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  ctx.run(
                      psp,
                      "charge",
                      key -> {
                        if (started.incrementAndGet() == 1) {
                          endpoint.postIgnoringInterrupts(message.payload(), key);
                        }
                      });
                  ctx.writeOnCommit(Rig.BOOK, message.payload());
                })
            .concurrency(1));

    rig.send("a-1");
    Rig.await(() -> assertThat(calls("bulkhead-full")).isGreaterThan(1));
    assertThat(calls("timeout")).isPositive();
    assertThat(started).hasValue(1);

    release.countDown();
    rig.awaitLedger("a-1");
  }
}
