package dev.backstop.it.triage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Plan;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A rig whose handler fails as a test tells it to, and the person who deals with that. */
final class Incident implements AutoCloseable {
  static final Filter ALL = Filter.all();
  static final MessageHandler<String> NO_FAULT = (message, ctx) -> {};
  static final MessageHandler<String> BUG =
      (message, ctx) -> {
        throw new PermanentException("cannot book " + message.payload());
      };
  static final MessageHandler<String> OUTAGE =
      (message, ctx) -> {
        throw new TransientException("the bank is down");
      };

  final Rig rig;
  final Triage triage;
  final Operator operator;

  /** The payload of every run of the handler. */
  final Queue<String> runs = new ConcurrentLinkedQueue<>();

  /** Runs before the booking. */
  volatile MessageHandler<String> fault = BUG;

  Incident(Broker broker) {
    this(new Rig(broker));
  }

  Incident(Rig rig) {
    this.rig = rig;
    triage = rig.store.triage();
    operator = triage.as("on-call");
  }

  Incident() {
    this(Broker.KAFKA);
  }

  static MessageHandler<String> only(Predicate<String> payloads, MessageHandler<String> fault) {
    return (message, ctx) -> {
      if (payloads.test(message.payload())) {
        fault.handle(message, ctx);
      }
    };
  }

  static void assertFails(TriageException.Problem problem, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            TriageException.class, e -> assertThat(e.problem()).isEqualTo(problem))
        .hasMessageContaining(words);
  }

  ConsumerBuilder<String> consumer() {
    return rig.consumer(
        (message, ctx) -> {
          runs.add(message.payload());
          fault.handle(message, ctx);
          ctx.writeOnCommit(Rig.BOOK, message.payload());
        });
  }

  BackstopConsumer start() {
    return rig.start(consumer());
  }

  /** Sends the payloads and waits until each is one more dead letter. */
  void fail(List<String> payloads) {
    long expected = count(ALL) + payloads.size();
    rig.send(payloads);
    awaitDeadLetters(expected);
  }

  void fail(String... payloads) {
    fail(List.of(payloads));
  }

  void awaitDeadLetters(long expected) {
    Rig.await(() -> assertThat(count(ALL)).isEqualTo(expected));
  }

  /** Mends the handler and says so. */
  void fix() {
    fault = NO_FAULT;
    operator.markFixed(ALL, "deployed");
    runs.clear();
  }

  long count(Filter filter) {
    return triage.tally(filter).verdicts().total();
  }

  /** The first dead letter of this key. */
  DeadLetter letter(String key) {
    return triage.list(ALL.key(key), 0, 1).items().get(0);
  }

  long plan(RedriveOptions options) {
    return operator.plan(ALL, options).id().orElseThrow();
  }

  Redrive redrive() {
    return redrive(RedriveOptions.defaults());
  }

  Redrive redrive(RedriveOptions options) {
    return awaitEnd(operator.confirm(plan(options), "try again").id());
  }

  Redrive awaitEnd(long id) {
    Rig.await(
        () ->
            assertThat(triage.redrive(id))
                .matches(run -> run.state().ended() && run.inFlight() == 0));
    return triage.redrive(id);
  }

  /** What a dry run would leave, by reason. */
  Map<String, Long> skips() {
    return triage.dryRun(ALL, RedriveOptions.defaults()).skipped().stream()
        .collect(Collectors.toMap(Plan.Skip::label, Plan.Skip::count));
  }

  List<AuditEntry> audit() {
    return triage.audit(null, 0, 100).items();
  }

  static String outcome(Redrive run) {
    return "%s processed=%d failed=%d skipped=%d pending=%d"
        .formatted(
            run.state().label(), run.processed(), run.failed(), run.skipped(), run.pending());
  }

  @Override
  public void close() {
    rig.close();
  }
}
