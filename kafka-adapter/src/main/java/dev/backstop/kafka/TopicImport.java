package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.Origin;
import dev.backstop.spi.DeadLetterSource.Entry;
import dev.backstop.spi.RawMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** One run of an import: stores the selected records that are new, and moves the checkpoints. */
final class TopicImport {
  private static final long BATCH_BYTES = 8 << 20;

  private final TopicReader reader;
  private final RecordLookup lookup;
  private final ClusterAdmin cluster;
  private final Set<String> groups;

  /** Takes the records that failed in {@code groups}, or all if that is empty. */
  TopicImport(TopicReader reader, RecordLookup lookup, ClusterAdmin cluster, Set<String> groups) {
    this.reader = reader;
    this.lookup = lookup;
    this.cluster = cluster;
    this.groups = groups;
  }

  void run(Consumer<List<Entry>> store) {
    Map<TopicPartition, ImportCheckpoint> before = reader.checkpoints();
    reader.seek(partition -> requireNonNull(before.get(partition)).start(groups));
    for (List<RawMessage> batch = reader.next(); !batch.isEmpty(); batch = reader.next()) {
      store(batch.stream().filter(record -> isWanted(record, before)).toList(), store);
      Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
      before.forEach(
          (partition, checkpoint) ->
              commits.put(partition, checkpoint.commit(groups, reader.position(partition))));
      reader.commit(commits);
    }
  }

  private boolean isWanted(RawMessage record, Map<TopicPartition, ImportCheckpoint> checkpoints) {
    String group = new ForeignDeadLetter(record).group();
    Origin place = record.origin();
    TopicPartition partition = new TopicPartition(place.source(), place.partition().orElseThrow());
    return (groups.isEmpty() || groups.contains(group))
        && place.offset().orElseThrow() >= requireNonNull(checkpoints.get(partition)).next(group);
  }

  /** Splits by size too, since records that are looked up can be far larger than their letters. */
  private void store(List<RawMessage> records, Consumer<List<Entry>> store) {
    List<Entry> entries = new ArrayList<>();
    long bytes = 0;
    for (RawMessage record : records) {
      Entry entry = toEntry(record);
      entries.add(entry);
      bytes += entry.message().size();
      if (bytes > BATCH_BYTES) {
        store.accept(entries);
        entries = new ArrayList<>();
        bytes = 0;
      }
    }
    if (!entries.isEmpty()) {
      store.accept(entries);
    }
  }

  private Entry toEntry(RawMessage record) {
    ForeignDeadLetter letter = new ForeignDeadLetter(record);
    RawMessage message = letter.message();
    if (!letter.lacksItsRecord()) {
      return letter.entry(message);
    }
    Origin origin = message.origin();
    try {
      return (origin.equals(record.origin()) ? Optional.<RawMessage>empty() : lookup.find(origin))
          .map(letter::entry)
          .orElseGet(letter::entryWithoutRecord);
    } catch (KafkaException e) {
      throw cluster.explain(e, origin + ", the record behind dead letter " + record.origin());
    }
  }
}
