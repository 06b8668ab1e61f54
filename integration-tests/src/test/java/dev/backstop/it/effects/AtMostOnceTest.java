package dev.backstop.it.effects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.HttpStatus;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Plan;
import dev.backstop.triage.RedriveOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G9: an at-most-once step is never repeated without a person's word. */
class AtMostOnceTest extends EffectsFixture {
  private static final String INTENT = "set nonce = s.nonce";
  private static final Duration SHORT = Duration.ofMillis(300);

  private final AtomicInteger runs = new AtomicInteger();

  record Receipt(String text, BigDecimal amount, Instant at) {}

  @BeforeEach
  void useAQueue() {
    use(Broker.SQS_STANDARD);
  }

  @Test
  void aRetryResumesAfterItsRecordedStepsAndNeedsNoPermitForThem() {
    Dependency psp = psp().rateLimit(1, NEVER).build();
    Dependency mail = Dependency.builder("mail").build();
    List<Receipt> seen = new CopyOnWriteArrayList<>();
    rig.start(
        (message, ctx) -> {
          seen.add(
              ctx.callAtMostOnce(
                  psp,
                  "charge",
                  Receipt.class,
                  key ->
                      new Receipt(
                          endpoint.post("charge", key), new BigDecimal("0.10"), Instant.now())));
          failOnAttempt(1, ctx);
          ctx.runAtMostOnce(mail, "mail", key -> endpoint.post("mail", key));
          failOnAttempt(2, ctx);
          ctx.writeOnCommit(Rig.BOOK, seen.get(0).amount().toString());
        });

    rig.send("a-1");

    rig.awaitLedger("0.10");
    assertThat(endpoint.bodies()).containsExactly("charge", "mail");
    assertThat(seen).hasSize(3).containsOnly(seen.get(0));
  }

  @Test
  void anUnknownOutcomeIsInDoubtEvenIfSwallowedUntilAPersonResolvesIt() {
    endpoint.behaviour = body -> body.equals("paid-1") ? Endpoint.HANG_UP : 500;
    Dependency psp = psp().build();
    rig.start(
        (message, ctx) -> {
          String receipt = "none";
          for (String step : List.of("charge", "charge-elsewhere")) {
            try {
              receipt =
                  ctx.callAtMostOnce(
                      psp, step, String.class, key -> endpoint.post(message.payload(), key));
              break;
            } catch (Exception swallowed) {
              runs.incrementAndGet();
            }
          }
          ctx.writeOnCommit(Rig.BOOK, receipt);
        });
    rig.send("paid-1", "unpaid-1");
    awaitDead("paid-1 in-doubt unsafe", "unpaid-1 in-doubt unsafe");
    assertThat(rig.store.triage().dryRun(Filter.all(), RedriveOptions.defaults()).selected())
        .isZero();
    assertThat(rig.ledger()).isEmpty();

    endpoint.behaviour = body -> 200;
    operator().resolveHappened(idOf("paid-1"), "charge", "\"found by hand\"", "in the dashboard");
    operator().resolveNotHappened(idOf("unpaid-1"), "charge", "support says so");
    redriveAll();

    rig.awaitLedger("found by hand", "receipt for unpaid-1");
    assertThat(endpoint.bodies()).containsExactlyInAnyOrder("paid-1", "unpaid-1", "unpaid-1");
  }

  @Test
  void aFailureThatProvesNothingHappenedLetsTheStepRunAgain() {
    Endpoint stopped = new Endpoint();
    stopped.close();
    endpoint.behaviour = body -> endpoint.requests.size() == 1 ? 429 : 200;
    Dependency psp = psp().notPerformedWhen(HttpStatus::isRejection).build();
    rig.start(
        (message, ctx) -> {
          Endpoint target = ctx.attempt() == 1 ? stopped : endpoint;
          ctx.runAtMostOnce(psp, "charge", key -> target.post("charge", key));
          ctx.writeOnCommit(Rig.BOOK, "attempt " + ctx.attempt());
        });

    rig.send("a-1");

    rig.awaitLedger("attempt 3");
    assertThat(endpoint.requests).hasSize(2);
  }

  @Test
  void aTwinWaitsForTheRunningStepAndARefusedMessageLeavesNoIntent() {
    CountDownLatch release = endpoint.hang();
    rig.start(charging(psp().maxConcurrentCalls(2).maxWait(Duration.ZERO).build()));
    rig.send("a-1");
    awaitRequests(1);

    rig.send("a-1");
    awaitStored("a-1 parked 0");
    assertThat(column("reason", "a-1")).contains("step 'charge' is running on");
    rig.send("b-1");
    awaitRequests(2);
    rig.send("c-1");
    awaitStored("a-1 parked 0", "c-1 parked 0");
    assertThat(steps()).containsExactly("intent", "intent");

    release.countDown();
    rig.awaitLedger("receipt for a-1", "receipt for b-1", "receipt for c-1");
    assertThat(endpoint.bodies()).containsExactly("a-1", "b-1", "c-1");
  }

  @Test
  void aResultThatComesAfterTheDeadlineIsRecordedAndLiftsTheDoubt() {
    CountDownLatch release = endpoint.hang();
    rig.start(charging(psp().timeout(SHORT).build()));
    rig.send("a-1");
    awaitDead("a-1 in-doubt unsafe");

    release.countDown();
    awaitDead("a-1 in-doubt safe");
    redriveAll();

    rig.awaitLedger("receipt for a-1");
    assertThat(endpoint.requests).hasSize(1);
  }

  @Test
  void aHandlerThatTimesOutInMidCallWaitsForTheResultAndGoesOn() {
    CountDownLatch release = endpoint.hang();
    Dependency psp = psp().build();
    rig.start(
        rig.consumer(
                (message, ctx) ->
                    ctx.writeOnCommit(
                        Rig.BOOK,
                        ctx.callAtMostOnce(
                            psp, "charge", String.class, key -> endpoint.post("a-1", key))))
            .retry(RetryPolicy.exponential(SHORT, SHORT))
            .handlerTimeout(Duration.ofSeconds(1)));
    rig.send("a-1");
    Rig.await(
        () ->
            assertThat(rig.query("select reason from backstop.message"))
                .anyMatch(reason -> reason.contains("is running on")));

    release.countDown();
    Rig.await(() -> assertThat(steps()).containsExactly("happened"));
    makeParkedDue();

    rig.awaitLedger("receipt for a-1");
    assertThat(endpoint.requests).hasSize(1);
  }

  @Test
  void aRerunThatWouldNotReachTheStepDoesNotCommitOverItsIntent() {
    endpoint.hang();
    Dependency psp = psp().build();
    Set<String> seen = ConcurrentHashMap.newKeySet();
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  if (seen.add(message.payload())) {
                    charging(psp).handle(message, ctx);
                  }
                  ctx.writeOnCommit(Rig.BOOK, message.payload());
                })
            .retry(NO_EARLY_RETRY)
            .handlerTimeout(Duration.ofSeconds(2)));
    rig.send("a-1", "b-1");
    awaitStored("a-1 parked 1", "b-1 parked 1");

    // As after a crash: the deadlines have passed, and one was parked without being decoded.
    rig.execute("update backstop.step set deadline = now()");
    rig.execute("update backstop.message set inbox_hash = null where id = ?", idOf("b-1"));
    makeParkedDue();

    awaitDead("a-1 in-doubt unsafe", "b-1 in-doubt unsafe");
    assertThat(rig.ledger()).isEmpty();
  }

  @Test
  void aHandlerThatWalksAwayFromARunningStepDoesNotCommit() {
    endpoint.hang();
    Dependency psp = psp().build();
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  String payload = message.payload();
                  Thread step =
                      new Thread(
                          () ->
                              assertThatThrownBy(
                                  () ->
                                      ctx.runAtMostOnce(
                                          psp, "charge", key -> endpoint.post(payload, key))));
                  step.start();
                  Rig.await(() -> assertThat(endpoint.bodies()).contains(payload));
                  if (payload.equals("interrupted-1")) {
                    step.interrupt();
                    step.join();
                  }
                  ctx.writeOnCommit(Rig.BOOK, payload);
                })
            .retry(NO_EARLY_RETRY));

    rig.send("left-1", "interrupted-1");

    awaitStored("left-1 parked 1", "interrupted-1 parked 1");
    assertThat(rig.ledger()).isEmpty();
  }

  @Test
  void anIntentWhoseCommitWasNotAnsweredIsRecognisedAsItsOwn() {
    Trap lostAnswer = startBehindProxy(charging(psp().build())).cutAfter(INTENT, "COMMIT");

    rig.send("a-1");

    rig.awaitLedger("receipt for a-1");
    assertThat(lostAnswer.isSprung()).isTrue();
    assertThat(endpoint.requests).hasSize(1);
    assertThat(runs).hasValue(1);
  }

  @Test
  void aWorkerPausedPastItsDeadlineDoesNotCall() throws InterruptedException {
    Dependency psp = psp().timeout(SHORT).build();
    List<Integer> callingRuns = new CopyOnWriteArrayList<>();
    Trap pause =
        startBehindProxy(
                (message, ctx) -> {
                  int run = runs.incrementAndGet();
                  ctx.runAtMostOnce(psp, "charge", key -> callingRuns.add(run));
                  ctx.writeOnCommit(Rig.BOOK, message.payload());
                })
            .holdAfter(INTENT, "COMMIT");
    rig.send("a-1");
    pause.awaitSprung();
    Rig.await(
        () ->
            assertThat(rig.query("select 1 from backstop.step where deadline < now()")).hasSize(1));

    pause.release();
    awaitStored("a-1 parked 0");
    makeParkedDue();

    rig.awaitLedger("a-1");
    assertThat(callingRuns).singleElement().isNotEqualTo(1);
  }

  @Test
  void aResultIsRecordedOnceTheStoreIsBack() throws InterruptedException {
    CountDownLatch release = endpoint.hang();
    CountDownLatch returned = new CountDownLatch(1);
    Dependency psp = psp().build();
    FaultProxy proxy =
        startBehindProxy(
            (message, ctx) -> {
              charging(psp).handle(message, ctx);
              returned.countDown();
              if (runs.get() == 1) {
                throw new TransientException("so that only the journal knows the result");
              }
            });
    rig.send("a-1");
    awaitRequests(1);

    proxy.refuse();
    proxy.resetAll();
    release.countDown();
    Rig.await(returned);
    assertThat(steps()).containsExactly("intent");
    proxy.heal();
    Rig.await(() -> assertThat(steps()).containsExactly("happened"));

    rig.awaitLedger("receipt for a-1");
    assertThat(endpoint.requests).hasSize(1);
  }

  @Test
  void aRepeatedStepNameAndAResultWithNoJsonFormAreClearErrorsThatRepeatNothing() {
    Dependency psp = psp().build();
    rig.start(
        (message, ctx) -> {
          if (message.payload().equals("twice-1")) {
            ctx.runAtMostOnce(psp, "charge", key -> endpoint.post("first", key));
            ctx.runAtMostOnce(psp, "charge", key -> endpoint.post("second", key));
          } else {
            ctx.callAtMostOnce(psp, "charge", Object.class, key -> new Object());
          }
        });

    rig.send("twice-1", "opaque-1");

    awaitDead("twice-1 unexpected needs-fix", "opaque-1 permanent needs-fix");
    assertThat(column("reason", "twice-1")).contains("step 'charge' was used twice");
    assertThat(column("reason", "opaque-1")).contains("step 'charge' happened", "resolve");
    assertThat(endpoint.bodies()).containsExactly("first");
    assertThat(steps()).containsExactly("happened", "happened");
  }

  @Test
  void pruningSparesTheStepsOfStoredMessages() {
    endpoint.behaviour = body -> body.equals("done-1") ? 200 : 500;
    MessageHandler<String> handler = charging(psp().build());
    BackstopConsumer first = rig.start(handler);
    rig.send("done-1", "doubt-1");
    rig.awaitLedger("receipt for done-1");
    awaitDead("doubt-1 in-doubt unsafe");
    first.close();

    rig.execute(
        """
        update backstop.step
        set (started_at, deadline, retained_from) = (select t, t, t from (select now() - interval '1 year' as t) ago)""");
    rig.start(handler);

    Rig.await(() -> assertThat(steps()).containsExactly("intent"));
  }

  private MessageHandler<String> charging(Dependency psp) {
    return (message, ctx) -> {
      runs.incrementAndGet();
      String receipt =
          ctx.callAtMostOnce(
              psp,
              "charge",
              String.class,
              key -> endpoint.postIgnoringInterrupts(message.payload(), key));
      ctx.writeOnCommit(Rig.BOOK, receipt);
    };
  }

  private FaultProxy startBehindProxy(MessageHandler<String> handler) {
    FaultProxy proxy = rig.closing(FaultProxy.start(Servers.postgresPort()));
    rig.start(rig.consumer(handler).store(rig.closing(PostgresStore.open(proxy.jdbcUrl(rig.url)))));
    return proxy;
  }

  private static void failOnAttempt(int attempt, HandlerContext ctx) {
    if (ctx.attempt() == attempt) {
      throw new TransientException("not yet");
    }
  }

  private void awaitRequests(int count) {
    Rig.await(() -> assertThat(endpoint.requests).hasSize(count));
  }

  private List<String> steps() {
    return rig.query("select state from backstop.step");
  }

  private void makeParkedDue() {
    rig.execute("update backstop.message set due_at = now()");
    rig.execute("update backstop.key set due_at = now() where lease is null");
  }

  private Operator operator() {
    return rig.store.triage().as("on-call");
  }

  private void redriveAll() {
    Plan plan = operator().plan(Filter.all().consumer(rig.name), RedriveOptions.defaults());
    operator().confirm(plan.id().orElseThrow(), "resolved");
  }
}
