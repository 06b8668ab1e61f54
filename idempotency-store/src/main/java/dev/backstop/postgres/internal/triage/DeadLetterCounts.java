package dev.backstop.postgres.internal.triage;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.OutageSignals;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Cause;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.Depth;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Tally;
import dev.backstop.triage.Trend;
import dev.backstop.triage.Verdict;
import dev.backstop.triage.VerdictCounts;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Counts over many dead letters. */
final class DeadLetterCounts {
  private static final int MAX_BUCKETS = 1000;
  private static final Duration MAX_WINDOW = Duration.ofDays(36_500);

  private DeadLetterCounts() {}

  static List<Depth> depth(Transaction tx) throws SQLException {
    return tx.sql("overview.depth")
        .list(
            row ->
                new Depth(
                    row.getString("consumer"),
                    new VerdictCounts(
                        row.getLong("safe"), row.getLong("needs_fix"), row.getLong("unsafe")),
                    Columns.age(row, "oldest")));
  }

  static List<ConsumerStatus> status(Transaction tx) throws SQLException {
    Map<String, Depth> depths = new HashMap<>();
    depth(tx).forEach(depth -> depths.put(depth.consumer(), depth));
    return tx.sql("overview.status")
        .list(
            row -> {
              String name = row.getString("consumer");
              Depth depth =
                  depths.getOrDefault(
                      name, new Depth(name, new VerdictCounts(0, 0, 0), Duration.ZERO));
              return new ConsumerStatus(
                  name,
                  Columns.ordering(row),
                  liveInstances(tx, name),
                  row.getString("paused_because"),
                  row.getLong("parked"),
                  row.getLong("held_keys"),
                  Columns.age(row, "oldest_parked"),
                  depth.verdicts(),
                  depth.oldest(),
                  row.getLong("outbox_pending"),
                  Columns.age(row, "outbox_lag"),
                  row.getLong("outbox_set_aside"),
                  UnreadSources.count(tx, name),
                  row.getString("intake_paused_because"),
                  timers(tx, name),
                  row.getBoolean("is_outbox"));
            });
  }

  private static List<ConsumerStatus.Timers> timers(Transaction tx, String consumer)
      throws SQLException {
    return tx.sql("overview.timers")
        .bind("consumer", consumer)
        .list(
            row ->
                new ConsumerStatus.Timers(
                    row.getString("destination"),
                    row.getLong("count"),
                    Columns.instant(row, "next_due_at"),
                    Columns.instant(row, "last_due_at")));
  }

  static List<ConsumerStatus.Instance> liveInstances(Transaction tx, String consumer)
      throws SQLException {
    return tx.sql("overview.live_instances")
        .bind("consumer", consumer)
        .list(
            row ->
                new ConsumerStatus.Instance(
                    row.getString("name"),
                    Columns.instant(row, "started_at"),
                    Columns.instant(row, "seen_at"),
                    row.getObject("outage_signal") == null
                        ? row.getString("paused_because")
                        : OutageSignals.describe(row.getLong("outage_signal")),
                    row.getString("version"),
                    List.of((String[]) row.getArray("slowed_because").getArray()),
                    row.getBoolean("needs_upgrade")));
  }

  static Tally tally(Transaction tx, Filter wanted) throws SQLException {
    Filter filter = FilteredSql.untilNow(tx, wanted);
    List<Group> groups = groups(tx, filter);
    return new Tally(
        filter,
        groups.stream().map(Group::consumer).distinct().sorted().toList(),
        verdicts(groups),
        count(groups, Group::needsFix),
        groups.stream().mapToLong(Group::capped).sum(),
        risks(groups));
  }

  static List<Cause> causes(Transaction tx, Filter filter) throws SQLException {
    return groups(tx, filter).stream()
        .collect(Collectors.groupingBy(group -> List.of(group.consumer, group.cause)))
        .values()
        .stream()
        .map(DeadLetterCounts::cause)
        .sorted(Comparator.comparingLong(Cause::count).reversed().thenComparing(Cause::id))
        .toList();
  }

  static Trend trend(Transaction tx, Filter filter, Duration window, int buckets)
      throws SQLException {
    if (buckets < 1 || buckets > MAX_BUCKETS) {
      throw TriageErrors.invalid("a trend has from 1 to %d buckets, not %d", MAX_BUCKETS, buckets);
    }
    if (window.compareTo(Duration.ofSeconds(1)) < 0 || window.compareTo(MAX_WINDOW) > 0) {
      throw TriageErrors.invalid("a trend covers from a second to 100 years, not %s", window);
    }
    long bucket = window.toMillis() / buckets;
    long start = FilteredSql.now(tx).toEpochMilli() - bucket * buckets;
    long[] counts = new long[buckets];
    Map<String, long[]> byCause = new TreeMap<>();
    FilteredSql.call(tx, "filtered.trend", filter)
        .bind("start", start)
        .bind("bucket", bucket)
        .bind("buckets", buckets)
        .list(
            row -> new Cell(Columns.text(row, "cause"), row.getInt("bucket"), row.getLong("count")))
        .forEach(
            cell -> {
              int index = Math.max(0, cell.bucket);
              counts[index] += cell.count;
              byCause.computeIfAbsent(cell.cause, cause -> new long[buckets])[index] += cell.count;
            });
    Map<String, List<Long>> lists = new TreeMap<>();
    byCause.forEach((cause, values) -> lists.put(cause, Arrays.stream(values).boxed().toList()));
    return new Trend(
        Instant.ofEpochMilli(start),
        Duration.ofMillis(bucket),
        Arrays.stream(counts).boxed().toList(),
        Collections.unmodifiableMap(lists));
  }

  private static List<Group> groups(Transaction tx, Filter filter) throws SQLException {
    return FilteredSql.call(tx, "filtered.groups", filter)
        .list(
            row ->
                new Group(
                    row.getString("consumer"),
                    Columns.text(row, "cause"),
                    FailureKind.ofLabel(row.getString("kind")),
                    Columns.text(row, "summary"),
                    Verdict.ofLabel(row.getString("verdict")),
                    Columns.risks(row, "open_risks"),
                    row.getBoolean("needs_fix"),
                    row.getLong("count"),
                    row.getLong("capped"),
                    Columns.instant(row, "first_seen"),
                    Columns.instant(row, "last_seen"),
                    row.getLong("example_id"),
                    Columns.shownText(row, "reason", tx)));
  }

  private static Cause cause(List<Group> groups) {
    Group latest = Collections.max(groups, Comparator.comparing(Group::lastSeen));
    return new Cause(
        latest.cause,
        latest.consumer,
        latest.kind,
        latest.summary,
        verdicts(groups),
        count(groups, Group::needsFix),
        risks(groups),
        Collections.min(groups, Comparator.comparing(Group::firstSeen)).firstSeen,
        latest.lastSeen,
        latest.exampleId,
        latest.exampleReason,
        groups.stream()
            .filter(group -> group.verdict == Verdict.SAFE)
            .mapToLong(Group::capped)
            .sum());
  }

  private static VerdictCounts verdicts(List<Group> groups) {
    return new VerdictCounts(
        count(groups, group -> group.verdict == Verdict.SAFE),
        count(groups, group -> group.verdict == Verdict.NEEDS_FIX),
        count(groups, group -> group.verdict == Verdict.UNSAFE));
  }

  private static Map<Risk, Long> risks(List<Group> groups) {
    Map<Risk, Long> risks = new EnumMap<>(Risk.class);
    groups.forEach(group -> group.risks.forEach(risk -> risks.merge(risk, group.count, Long::sum)));
    return Collections.unmodifiableMap(risks);
  }

  private static long count(List<Group> groups, Predicate<Group> which) {
    return groups.stream().filter(which).mapToLong(Group::count).sum();
  }

  /** The dead letters of one cause that are judged alike. */
  private record Group(
      String consumer,
      String cause,
      FailureKind kind,
      String summary,
      Verdict verdict,
      List<Risk> risks,
      boolean needsFix,
      long count,
      long capped,
      Instant firstSeen,
      Instant lastSeen,
      long exampleId,
      String exampleReason) {}

  private record Cell(String cause, int bucket, long count) {}
}
