package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.LocalSqs;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The servers, topics and contenders' JVMs that rows share. Each starts when first needed. */
final class Lab implements AutoCloseable {
  static final int KEYS = 10_000;

  private final Options options;
  private final LocalPostgres postgres;
  private final LocalKafka kafka;
  private final Map<String, ContenderProcess> contenders = new HashMap<>();
  private @Nullable LocalSqs sqs;
  private @Nullable Topic backlog;

  Lab(Options options) {
    this.options = options;
    postgres =
        LocalPostgres.builder()
            .durable(true)
            .setting("shared_buffers", "1GB")
            .setting("maintenance_work_mem", "512MB")
            .setting("max_wal_size", "8GB")
            .setting("checkpoint_timeout", "15min")
            .setting("track_commit_timestamp", "on")
            .start();
    // Long enough for six consumers to join one generation, so that no run includes a rebalance.
    kafka = LocalKafka.builder().property("group.initial.rebalance.delay.ms", "200").start();
  }

  Options options() {
    return options;
  }

  boolean quick() {
    return options.quick();
  }

  /** A size of the full run, or a small part of it in a quick one. */
  int scaled(int size) {
    return quick() ? size / 50 : size;
  }

  LocalPostgres postgres() {
    return postgres;
  }

  LocalKafka kafka() {
    return kafka;
  }

  LocalSqs sqs() {
    if (sqs == null) {
      sqs = LocalSqs.start();
    }
    return sqs;
  }

  /** The topic whose tail most runs read. */
  Topic backlog() {
    if (backlog == null) {
      backlog = new Topic(kafka, KEYS);
    }
    return backlog;
  }

  ContenderProcess process(Contender contender) throws IOException {
    ContenderProcess process = contenders.get(contender.product());
    if (process == null) {
      process = launch(contender.product(), "1g");
      contenders.put(contender.product(), process);
    }
    return process;
  }

  ContenderProcess launch(String name, String heap) throws IOException {
    return new ContenderProcess(
        name, heap, options.directory().resolve(name + ".log"), options.profile());
  }

  String describe() {
    return "%s%d cores, %s %s, JDK %s, %s"
        .formatted(
            options.caveats(),
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"),
            LocalDate.now(ZoneOffset.UTC));
  }

  void endContenders() {
    contenders.values().forEach(ContenderProcess::close);
    contenders.clear();
  }

  @Override
  public void close() {
    endContenders();
    if (sqs != null) {
      sqs.close();
    }
    kafka.close();
    postgres.close();
  }
}
