package dev.backstop.benchmarks.chaos;

import dev.backstop.triage.Filter;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Triage;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;

/** Rehearses dead letters every few seconds: mostly the latest, whose keys still get messages. */
final class Rehearsing implements OnCall.Duty {
  @Override
  public void perform(Triage triage, Records records, Random random, Span span)
      throws InterruptedException {
    Filter all = Filter.all().consumer(records.consumer());
    Filter filter = random.nextInt(4) == 0 ? all : all.since(Instant.now().minusSeconds(10));
    Optional<Rehearsal> rehearsal = triage.as("chaos").rehearse(filter, 100, "under live traffic");
    if (rehearsal.isPresent()) {
      OnCall.follow(triage, rehearsal.get().progress().id(), random, span);
    }
    span.sleep(Track.seconds(random, 3, 8));
  }
}
