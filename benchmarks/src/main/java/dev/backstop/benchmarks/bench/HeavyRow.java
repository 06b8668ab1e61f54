package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.HeavyLedger;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Messages that are heavy in one way or another, each kind in a cold JVM of 256 MB. */
final class HeavyRow {
  private static final int SAMPLES = 4;

  private HeavyRow() {}

  static void measure(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Heavy messages in a 256 MB heap");
    int small = lab.scaled(2_000);
    apply(
        lab, row, "%,d that queue %,d writes each".formatted(small, HeavyLedger.WRITES), small, 1);
    int large = lab.scaled(1_000);
    apply(lab, row, "%,d of 1 MB, compressed".formatted(large), large, 1_000_000);
    int huge = lab.quick() ? 6 : 20;
    apply(lab, row, "%d of 16 MB, compressed".formatted(huge), huge, 16_000_000);
  }

  private static void apply(Lab lab, RowResult.Builder row, String label, int count, int bytes)
      throws Exception {
    Feed feed = zeros(lab, count, bytes);
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        ContenderProcess process = lab.launch("backstop-heavy", "256m")) {
      database.execute("create table line (number bigint, payload bytea)");
      RunSpec spec =
          RunSpec.of(Contender.BACKSTOP_HEAVY, Work.PLAIN, feed.source(), database.url());
      TimedRun timed = new TimedRun(process, database, spec);
      long peak = 0;
      for (int sample = 1; sample <= SAMPLES; sample++) {
        database.awaitBegun("ledger", "place", count * sample / (SAMPLES + 1));
        peak = Math.max(peak, process.liveHeapBytes());
      }
      row.add(
          new RowResult.Series(label, true, RowResult.Series.RATE, List.of(timed.finish(feed))));
      row.figure(label + ", peak live heap", " MB", peak / 1048576.0);
    }
  }

  /** A topic of payloads that zstd shrinks to almost nothing. Each key is its message's number. */
  private static Feed zeros(Lab lab, int count, int bytes) {
    String topic = "heavy-" + bytes;
    String broker = lab.kafka().bootstrapServers();
    lab.kafka().createTopic(topic, RunSpec.Source.PARTITIONS);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            broker,
            "compression.type",
            "zstd",
            "max.request.size",
            20 << 20,
            // A fresh topic can refuse the first batch, and later ones must not pass it.
            "max.in.flight.requests.per.connection",
            1);
    byte[] payload = new byte[bytes];
    try (Producer<String, byte[]> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
      for (int number = 0; number < count; number++) {
        var unused = producer.send(new ProducerRecord<>(topic, Integer.toString(number), payload));
      }
    }
    return new Feed(new RunSpec.Source(broker, topic, topic), 0, count);
  }
}
