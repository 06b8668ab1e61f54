package dev.backstop.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * How far one partition of a dead-letter topic is imported. An import that selects groups passes
 * over the others' records, so it moves only those groups' offsets, which a commit keeps in its
 * metadata. A later import with another selection then misses nothing and repeats nothing.
 *
 * @param offset every record before it is imported, whichever group it failed in
 * @param ahead the offsets of the groups that are further, by a hash that keeps the metadata short
 */
record ImportCheckpoint(long offset, Map<String, Long> ahead) {
  private static final String PREFIX = "backstop-groups:";
  private static final Pattern GROUP = Pattern.compile("([0-9a-f]{16})=(\\d{1,18})");

  /** Reads a commit, and distrusts any offset that lies beyond the partition's end. */
  static ImportCheckpoint of(@Nullable OffsetAndMetadata commit, long beginning, long end) {
    if (commit == null || commit.offset() > end) {
      return new ImportCheckpoint(beginning, Map.of());
    }
    Map<String, Long> ahead = new TreeMap<>();
    Matcher group = GROUP.matcher(commit.metadata().startsWith(PREFIX) ? commit.metadata() : "");
    while (group.find()) {
      ahead.put(group.group(1), Long.parseLong(group.group(2)));
    }
    ahead.values().removeIf(next -> next > end);
    return new ImportCheckpoint(Math.max(beginning, commit.offset()), ahead);
  }

  /** The offset before which every record of this group is imported. */
  long next(String group) {
    return Math.max(offset, ahead.getOrDefault(hash(group), offset));
  }

  /** Where to read from for these groups; none means all. */
  long start(Set<String> groups) {
    return groups.stream().mapToLong(this::next).min().orElse(offset);
  }

  /** The commit to make once these groups, or all if none, are imported up to {@code position}. */
  OffsetAndMetadata commit(Set<String> groups, long position) {
    long all = groups.isEmpty() ? Math.max(offset, position) : offset;
    Map<String, Long> moved = new TreeMap<>(ahead);
    groups.forEach(group -> moved.merge(hash(group), position, Math::max));
    moved.values().removeIf(next -> next <= all);
    String entries =
        moved.entrySet().stream()
            .map(group -> group.getKey() + "=" + group.getValue())
            .collect(Collectors.joining(","));
    return new OffsetAndMetadata(all, entries.isEmpty() ? "" : PREFIX + entries);
  }

  private static String hash(String group) {
    return "%016x"
        .formatted(UUID.nameUUIDFromBytes(group.getBytes(UTF_8)).getMostSignificantBits());
  }
}
