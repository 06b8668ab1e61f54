package dev.backstop.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.kafka.PartitionProgress.Commit;
import dev.backstop.spi.RawMessage;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class PartitionProgressTest {
  private final PartitionProgress progress =
      new PartitionProgress(new OffsetAndMetadata(0), OffsetRanges.NONE);

  /** Interleaves fetches with gaps, commits that are slow or lost, and acknowledgements. */
  @Test
  void aCrashAtAnyMomentLosesNothingAndSuspectsEverythingThatWasOut() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      PartitionProgress partition =
          new PartitionProgress(new OffsetAndMetadata(0), OffsetRanges.NONE);
      TreeSet<Long> unfinished = new TreeSet<>();
      List<KafkaDelivery> out = new ArrayList<>();
      Deque<Commit> inFlight = new ArrayDeque<>();
      OffsetAndMetadata atBroker = new OffsetAndMetadata(0);
      long next = 0;
      for (int step = 0; step < 400; step++) {
        switch (random.nextInt(6)) {
          case 0 -> {
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            for (int i = random.nextInt(6); i > 0; i--) {
              next += random.nextInt(4) == 0 ? random.nextInt(4_000) : 0;
              unfinished.add(next);
              records.add(record(next++));
            }
            next += random.nextInt(2);
            partition.fetched(records, new OffsetAndMetadata(next));
          }
          case 1 -> partition.deliverTo(out);
          case 2 -> {
            for (int i = random.nextInt(8); i > 0 && !out.isEmpty(); i--) {
              KafkaDelivery done = out.remove(random.nextInt(out.size()));
              done.acknowledge();
              unfinished.remove(done.offset());
            }
          }
          case 3 -> partition.sweep();
          case 4 -> inFlight.add(partition.nextCommit());
          default -> {
            Commit commit = inFlight.poll();
            if (commit != null && random.nextInt(5) > 0) {
              atBroker = commit.offset();
              if (random.nextInt(5) > 0) {
                partition.confirm(commit);
              }
            }
          }
        }
        OffsetRanges suspects = OffsetRanges.fromMetadata(atBroker.metadata());
        assertThat(unfinished.headSet(atBroker.offset())).as("seed %d", seed).isEmpty();
        assertThat(out)
            .as("seed %d", seed)
            .allMatch(delivery -> suspects.contains(delivery.offset()));
        assertThat(atBroker.metadata()).hasSizeLessThan(400);
      }

      partition.confirm(partition.nextCommit());
      partition.deliverTo(out);
      out.forEach(KafkaDelivery::acknowledge);
      partition.sweep();
      assertThat(partition.lastCommit()).as("seed %d", seed).isEqualTo(new OffsetAndMetadata(next));
    }
  }

  @Test
  void recordsFinishedBehindASlowOneAreNeitherSuspectedNorKept() {
    List<KafkaDelivery> out = deliver(20_000);
    out.subList(1, out.size()).forEach(KafkaDelivery::acknowledge);
    WeakReference<RawMessage> finished = new WeakReference<>(out.get(10_000).message());
    out.clear();
    progress.sweep();

    assertThat(progress.nextCommit().offset())
        .isEqualTo(new OffsetAndMetadata(0, "backstop-suspect:0-1,20000-25000"));
    Awaitility.await()
        .until(
            () -> {
              System.gc();
              return finished.get() == null;
            });
  }

  @Test
  void theLastCommitSuspectsOnlyWhatIsStillOut() {
    List<KafkaDelivery> out = deliver(4);
    out.get(0).acknowledge();
    out.get(1).release();
    out.get(3).acknowledge();
    progress.sweep();

    assertThat(progress.lastCommit()).isEqualTo(new OffsetAndMetadata(1, "backstop-suspect:2-3"));
  }

  private List<KafkaDelivery> deliver(int count) {
    progress.fetched(
        IntStream.range(0, count).mapToObj(PartitionProgressTest::record).toList(),
        new OffsetAndMetadata(count));
    progress.confirm(progress.nextCommit());
    List<KafkaDelivery> out = new ArrayList<>();
    progress.deliverTo(out);
    return out;
  }

  private static ConsumerRecord<byte[], byte[]> record(long offset) {
    return new ConsumerRecord<>("payments", 0, offset, null, new byte[0]);
  }
}
