package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Starts the servers and the consumers, injects faults under load, and checks the outcome. */
final class ChaosRun implements AutoCloseable {
  private final Options options;
  private final Path directory;
  private final FaultLog log;
  private final Jvms jvms = new Jvms();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final List<Trial> trials = new ArrayList<>();
  private final List<Track> tracks = new ArrayList<>();

  private interface Work {
    void run() throws Exception;
  }

  ChaosRun(Options options, Path directory) {
    this.options = options;
    this.directory = directory;
    this.log = new FaultLog(directory.resolve("faults.log"));
  }

  Report perform() throws Exception {
    Random seeds = new Random(options.seed());
    Optional<WrongClock> clock = WrongClock.find();
    System.out.println("Starting servers and consumers ...");
    start(seeds);
    for (Trial trial : trials) {
      trial.fleet().awaitReady();
      tracks.addAll(trial.tracks(clock, log, directory));
    }

    System.out.printf(
        "Injecting faults for %d s (times are UTC) ...%n", options.length().toSeconds());
    for (Trial trial : trials) {
      trial.beginOutsideTransactions();
    }
    Span span = new Span(options.length());
    List<Work> chaos = new ArrayList<>();
    trials.forEach(trial -> chaos.add(() -> trial.load().run(span)));
    trials.forEach(trial -> chaos.add(() -> trial.watch().run(span, options.replayWindow())));
    for (Track track : tracks) {
      Random random = new Random(seeds.nextLong());
      chaos.add(() -> track.run(random, span));
    }
    for (Trial trial : trials) {
      for (OnCall onCall : trial.onCalls()) {
        Random random = new Random(seeds.nextLong());
        chaos.add(() -> onCall.run(random, span));
      }
    }
    together(chaos);

    System.out.println("Letting the consumers finish ...");
    together(trials.stream().<Work>map(trial -> trial::finish).toList());
    List<Report.Column> columns = new ArrayList<>();
    for (Trial trial : trials) {
      columns.add(trial.check(log, directory, options.length()));
    }
    return new Report(
        columns,
        clock.isPresent()
            ? List.of()
            : List.of("No clock was set wrong: that needs faketime, on Linux."));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    jvms.close();
    closers.forEach(Runnable::run);
  }

  private void start(Random seeds) throws Exception {
    // Kafka is the slowest to start, so it goes first and is awaited last.
    KafkaCluster kafka = null;
    if (options.brokers().contains(Broker.KAFKA)) {
      kafka = new KafkaCluster(jvms, directory);
      closers.push(kafka::close);
      tracks.add(ServerFaults.of(kafka, log));
    }
    PostgresPair postgres = new PostgresPair();
    closers.push(postgres::close);
    tracks.add(ServerFaults.of(postgres, options.brokers(), log));
    Records.createLedger(postgres.url());
    if (options.brokers().contains(Broker.SQS_FIFO)) {
      startTrial(new SqsChannel(), postgres, seeds);
    }
    if (kafka != null) {
      startTrial(new KafkaChannel(kafka), postgres, seeds);
    }
  }

  private void startTrial(Channel channel, PostgresPair postgres, Random seeds) throws IOException {
    closers.push(channel::close);
    Endpoint endpoint = new Endpoint();
    closers.push(endpoint::close);
    Fleet fleet = new Fleet(jvms, directory, channel, postgres, endpoint, options.replayWindow());
    trials.add(
        new Trial(
            channel, postgres, endpoint, fleet, new Load(channel, new Random(seeds.nextLong()))));
  }

  /** Returns when all have ended, or throws as soon as one fails. */
  private void together(List<Work> all) throws InterruptedException, ExecutionException {
    CompletionService<Work> ended = new ExecutorCompletionService<>(threads);
    for (Work work : all) {
      var unused =
          ended.submit(
              () -> {
                work.run();
                return work;
              });
    }
    for (int i = 0; i < all.size(); i++) {
      ended.take().get();
    }
  }
}
