package dev.backstop.examples.demo;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.RetryPolicy;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Cause;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A day with a payments consumer: traffic, a bug, a doubtful charge, and the books at the end. */
final class Story implements AutoCloseable {
  private final List<Route> routes;
  private final PostgresStore store;
  private final CardProvider provider;
  private final Books books;
  private final Cli cli;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final List<BackstopConsumer> running = new ArrayList<>();

  Story(List<Route> routes, PostgresStore store, CardProvider provider, Books books, Cli cli) {
    this.routes = routes;
    this.store = store;
    this.provider = provider;
    this.books = books;
    this.cli = cli;
  }

  /** True if the books balance. */
  boolean tell(List<String> payloads) throws Exception {
    chapter("Sending %,d messages through each broker".formatted(payloads.size()));
    Instant began = Instant.now().truncatedTo(ChronoUnit.MINUTES);
    deploy(Release.FIRST);
    for (Route route : routes) {
      books.recordSent(route.consumer(), payloads);
      CompletableFuture<Void> sending =
          CompletableFuture.runAsync(() -> route.sender().accept(payloads));
      new Progress(meters, route.consumer())
          .follow(payloads.size(), () -> books.reconcile(route.consumer()).missing() == 0);
      sending.join();
    }

    chapter("What failed, and is it safe to replay?");
    cli.expect(Cli.OK, "causes");
    fixTheBug();
    settleDoubts();
    chapter("Was anything lost? Reading the Kafka topic again");
    int reconciled =
        cli.run("reconcile", "--consumer", Route.KAFKA, "--since", began.toString(), "--wait");
    return checkTheBooks() && reconciled == Cli.OK;
  }

  private void deploy(Release release) {
    close();
    for (Route route : routes) {
      ConsumerBuilder<Payment> builder =
          BackstopConsumer.builder(route.consumer(), Decoder.json(Payment.class))
              .source(route.source())
              .store(store)
              .version(release.version())
              .rehearsable()
              .idempotencyKey(message -> message.payload().id())
              .retry(
                  RetryPolicy.exponential(Duration.ofMillis(200), Duration.ofSeconds(2))
                      .maxAttempts(3))
              .meterRegistry(meters)
              .handler(new PaymentHandler(route.consumer(), provider, release.fees()));
      // The story shows both ways to heal: on Kafka by command, on SQS by itself.
      running.add(
          (route.consumer().equals(Route.SQS) ? builder.autoRedrive() : builder).build().start());
    }
  }

  private void fixTheBug() throws Exception {
    Optional<String> onKafka = causeOfYen(Route.KAFKA);

    if (onKafka.isEmpty() || causeOfYen(Route.SQS).isEmpty()) {
      return;
    }
    AutomaticReplays automatic = new AutomaticReplays(store.triage(), Route.SQS);
    String[] rehearse = {"rehearse", "--cause", onKafka.get(), "--wait"};

    chapter("The handler has no fee for yen. Version 1.1 claims to fix that. Does it?");
    deploy(Release.WRONG_FIX);
    cli.expect(Cli.NOT_ALL_PASSED, rehearse);
    automatic.awaitRehearsal(Release.WRONG_FIX.version());

    chapter("No: it has a fee for YEN, and the code is JPY. Deploying 1.2");
    deploy(Release.FIX);
    // The user's own payments may fail again, or all be unsafe; the books are the judge.
    cli.run(rehearse);
    cli.run("redrive", "--cause", onKafka.get(), "--yes", "--wait");

    chapter(Route.SQS + " has autoRedrive(). It rehearsed both versions, and redrove only on 1.2");
    automatic.awaitRehearsal(Release.FIX.version());
    cli.expect(Cli.OK, "replays", "--consumer", Route.SQS);
  }

  private Optional<String> causeOfYen(String consumer) {
    return store
        .triage()
        .causes(Filter.all().consumer(consumer).kind(FailureKind.UNEXPECTED))
        .stream()
        .filter(cause -> cause.exampleReason().contains("JPY"))
        .map(Cause::id)
        .findFirst();
  }

  private void settleDoubts() throws Exception {
    Optional<DeadLetter> doubt =
        store
            .triage()
            .list(Filter.all().consumer(Route.KAFKA).kind(FailureKind.IN_DOUBT), 0, 1)
            .items()
            .stream()
            .findFirst();
    if (doubt.isEmpty()) {
      return;
    }
    chapter("A charge got a 502. Replaying it blindly could charge the card twice");
    String id = Long.toString(doubt.get().id());
    cli.expect(Cli.REFUSED, "redrive", "--id", id, "--yes");

    Payment payment =
        Decoder.json(Payment.class)
            .decode(requireNonNull(store.triage().payload(doubt.get().id()).original()));
    Optional<String> receipt = provider.receiptOf(doubt.get().consumer() + "/" + payment.id());
    if (receipt.isPresent()) {
      System.out.printf(
          "%nThe provider's dashboard shows that it went through, as %s.%n", receipt.get());
      cli.expect(
          Cli.OK,
          "resolve",
          id,
          "--step",
          "charge",
          "--happened",
          "--result",
          '"' + receipt.get() + '"',
          "--reason",
          "in the dashboard",
          "--yes");
      cli.run("redrive", "--id", id, "--yes", "--wait");
    }
  }

  private boolean checkTheBooks() {
    chapter("What was sent, against the ledger's own table");
    System.out.println("  consumer      distinct    booked  dead letters  missing  booked twice");
    boolean balances = provider.repeatedCharges() == 0;
    for (Route route : routes) {
      Books.Reconciliation result = books.reconcile(route.consumer());
      System.out.printf(
          "  %-12s %,9d %,9d %,13d %,8d %,13d%n",
          route.consumer(),
          result.distinct(),
          result.booked(),
          result.deadLetters(),
          result.missing(),
          result.doubled());
      balances &= result.balances();
    }
    System.out.printf(
        "%n  %,d cards were charged, %,d of them twice.%n%n",
        provider.charges(), provider.repeatedCharges());
    System.out.println(
        balances
            ? "Every payment is booked exactly once or is a dead letter."
            : "THE BOOKS DO NOT BALANCE.");
    return balances;
  }

  static void chapter(String title) {
    System.out.printf("%n== %s%n", title);
  }

  @Override
  public void close() {
    running.forEach(BackstopConsumer::close);
    running.clear();
  }
}
