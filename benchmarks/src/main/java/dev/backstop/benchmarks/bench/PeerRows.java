package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.contender.Contender.ARRAY_INSERT;
import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_CONNECTION;
import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_WRITE;
import static dev.backstop.benchmarks.bench.contender.Contender.BATCH_LISTENER;
import static dev.backstop.benchmarks.bench.contender.Contender.PARALLEL_CONSUMER;
import static dev.backstop.benchmarks.bench.contender.Contender.RECORD_LISTENER;
import static dev.backstop.benchmarks.bench.contender.Contender.RETRY_TOPICS;
import static dev.backstop.benchmarks.bench.contender.Contender.SPRING_CLOUD_AWS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import dev.backstop.testkit.internal.FaultProxy;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** The rows that set Backstop against a peer. */
final class PeerRows {
  private PeerRows() {}

  static void write(Lab lab, RowResult.Builder row) throws Exception {
    row.title("One insert a message");
    List<Series> all =
        new Race(lab)
            .enter(Work.PLAIN, BACKSTOP_WRITE, RECORD_LISTENER, BATCH_LISTENER, ARRAY_INSERT)
            .run(row);
    row.ratio(all.get(0), all.get(1));
    row.ratio(all.get(0), all.get(2));
    row.ratio(all.get(0), all.get(3));
  }

  static void twoStatements(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Two inserts a message");
    List<Series> all =
        new Race(lab).enter(Work.TWO_STATEMENTS, BACKSTOP_WRITE, RECORD_LISTENER).run(row);
    row.ratio(all.get(0), all.get(1));
  }

  static void connection(Lab lab, RowResult.Builder row) throws Exception {
    row.title("A transaction a message");
    // Longer, since Backstop opens its connections as it needs them, after the clock has started.
    List<Series> all =
        new Race(lab).seconds(10).enter(Work.PLAIN, BACKSTOP_CONNECTION, RECORD_LISTENER).run(row);
    row.ratio(all.get(0), all.get(1));
  }

  static void slowHandler(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Handler waits 20 ms, concurrency 256");
    List<Series> all = new Race(lab).enter(Work.SLOW, BACKSTOP_WRITE, PARALLEL_CONSUMER).run(row);
    row.ratio(all.get(0), all.get(1));
  }

  static void failures(Lab lab, RowResult.Builder row) throws Exception {
    row.title("1% transient failures, 1 s backoff");
    // Longer, since each run ends by waiting out its last backoff.
    List<Series> all =
        new Race(lab)
            .seconds(7)
            .threeRuns()
            .enter(Work.FLAKY, BACKSTOP_WRITE, RETRY_TOPICS)
            .run(row);
    row.ratio(all.get(0), all.get(1));
    row.figure("Backstop, messages out of order", "", all.get(0).sum(Run::outOfOrder));
    row.figure("Retry topics, messages out of order", "", all.get(1).sum(Run::outOfOrder));
  }

  static void steady(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Steady 1,000 a second, p99 from send to commit");
    Race race = new Race(lab).seconds(1.5).rehearsals(4).unit("ms");
    for (Contender contender : List.of(BACKSTOP_WRITE, RECORD_LISTENER)) {
      race.enter(
          contender.label(),
          contender,
          race.backlog(contender, Work.PLAIN),
          ignored -> paced(lab, contender));
    }
    List<Series> all = race.run(row);
    row.ratio(all.get(0), all.get(1));
  }

  /** Sends an event each millisecond. Those that meet the consumer starting up do not count. */
  private static Run paced(Lab lab, Contender contender) throws Exception {
    int starters = 100;
    int uncounted = 1_500;
    long[] sentMicros = new long[uncounted + (lab.quick() ? 500 : 4_000)];
    Topic topic = new Topic(lab.kafka(), Lab.KEYS);
    RunSpec.Source source = topic.tail(starters).source();
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        Producer<byte[], byte[]> producer = topic.producer(0)) {
      RunSpec spec = RunSpec.of(contender, Work.PLAIN, source, database.url());
      TimedRun timed = new TimedRun(lab.process(contender), database, spec);
      database.awaitLedger(starters);
      long due = System.nanoTime();
      for (int number = starters; number < sentMicros.length; number++) {
        due += 1_000_000;
        LockSupport.parkNanos(due - System.nanoTime());
        sentMicros[number] = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        topic.sendNext(producer);
      }
      Run run = timed.finish(new Feed(source, 0, sentMicros.length));
      double[] committedMicros =
          database.numbers(
              "select 1e6 * extract(epoch from pg_xact_commit_timestamp(xmin)) from ledger order by number");
      double[] millis =
          IntStream.range(uncounted, sentMicros.length)
              .mapToDouble(number -> (committedMicros[number] - sentMicros[number]) / 1e3)
              .sorted()
              .toArray();
      return run.withValue(millis[millis.length * 99 / 100]);
    }
  }

  static void sqs(Lab lab, RowResult.Builder row) throws Exception {
    row.title("SQS standard queue on ElasticMQ");
    Race race = new Race(lab);
    for (Contender contender : List.of(BACKSTOP_WRITE, SPRING_CLOUD_AWS)) {
      race.enter(
          contender.label(),
          contender,
          messages -> race.lap(contender, Work.PLAIN, queueOf(lab, messages), url -> url));
    }
    List<Series> all = race.run(row);
    row.ratio(all.get(0), all.get(1));
    row.figure("Backstop, API calls a message", "", callsEach(all.get(0)));
    row.figure("Spring Cloud AWS, API calls a message", "", callsEach(all.get(1)));
  }

  private static double callsEach(Series series) {
    return series.sum(Run::sqsCalls) / series.sum(Run::messages);
  }

  private static Feed queueOf(Lab lab, int messages) {
    SqsClient client = lab.sqs().client();
    String url = lab.sqs().createQueue("events-" + UUID.randomUUID());
    int batches = messages / 10;
    IntStream.range(0, batches)
        .parallel()
        .forEach(
            batch -> client.sendMessageBatch(to -> to.queueUrl(url).entries(tenFrom(10 * batch))));
    return new Feed(new RunSpec.Source(lab.sqs().endpoint().toString(), url, ""), 0, 10 * batches);
  }

  private static List<SendMessageBatchRequestEntry> tenFrom(int first) {
    return IntStream.range(first, first + 10)
        .mapToObj(
            number ->
                SendMessageBatchRequestEntry.builder()
                    .id("n" + number)
                    .messageBody(new String(LedgerEvent.json(number, Lab.KEYS), UTF_8))
                    .build())
        .toList();
  }

  static void remoteDatabase(Lab lab, RowResult.Builder row) throws Exception {
    row.title("1 ms added to each database round trip");
    try (FaultProxy proxy = FaultProxy.start(lab.postgres().port())) {
      proxy.latency(Duration.ofMillis(1));
      Race race = new Race(lab);
      for (Contender contender : List.of(BACKSTOP_WRITE, BACKSTOP_CONNECTION, RECORD_LISTENER)) {
        race.enter(
            contender.label(),
            contender,
            messages ->
                race.lap(contender, Work.PLAIN, lab.backlog().tail(messages), proxy::jdbcUrl));
      }
      List<Series> all = race.run(row);
      row.ratio(all.get(0), all.get(2));
      row.ratio(all.get(1), all.get(2));
    }
  }
}
