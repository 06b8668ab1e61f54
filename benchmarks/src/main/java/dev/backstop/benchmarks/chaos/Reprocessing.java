package dev.backstop.benchmarks.chaos;

import static java.util.Objects.requireNonNull;

import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.ReprocessPlan;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Triage;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** Reprocesses the last few seconds, for all keys or for one, and remembers what it asked for. */
final class Reprocessing implements OnCall.Duty {
  private final Map<Long, Replays.Order> orders = new ConcurrentHashMap<>();

  @Override
  public void perform(Triage triage, Records records, Random random, Span span)
      throws InterruptedException, SQLException {
    span.sleep(Track.seconds(random, 3, 12));
    ReplayRecords replays = new ReplayRecords(records);
    // A handler cannot tell which order it runs for, so the checker goes by the time.
    if (span.isOver() || replays.isReprocessing()) {
      return;
    }
    Instant since =
        Instant.now().minusSeconds(random.nextInt(3, 15)).truncatedTo(ChronoUnit.MILLIS);
    List<String> keys = replays.keysAppliedSince(since);
    String key =
        keys.isEmpty() || random.nextInt(4) > 0 ? null : keys.get(random.nextInt(keys.size()));
    ReprocessRequest request = ReprocessRequest.of(records.consumer(), since);
    Operator operator = triage.as("chaos");
    ReprocessPlan plan =
        operator.planReprocess(
            key == null ? request : request.withKey(key),
            RedriveOptions.defaults().canary(random.nextInt(3)));
    Release release = Release.ofVersion(requireNonNull(plan.version()));
    long id = plan.id();
    // Before it is confirmed, which may take effect though it fails.
    orders.put(
        id, new Replays.Order(release, since.toEpochMilli(), key, replays.appliedSince(since)));
    operator.confirm(id, "under live traffic");
    OnCall.follow(triage, id, random, span);
  }

  /** By the id of each plan. */
  Map<Long, Replays.Order> orders() {
    return Map.copyOf(orders);
  }
}
