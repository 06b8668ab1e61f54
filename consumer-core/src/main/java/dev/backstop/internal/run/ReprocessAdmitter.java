package dev.backstop.internal.run;

import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.ReprocessRules;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Replays;
import dev.backstop.spi.TraceRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Asks the store what became of reprocessed records, and has {@link ReprocessRules} judge that. */
record ReprocessAdmitter(Replays replays) {

  static boolean takes(Job job) {
    return job.message() instanceof Inbound.Reprocessed;
  }

  /** The admissions of those of the jobs that it takes, and that have been decoded. */
  Map<Job, Admission> admit(List<? extends Job> jobs) {
    Map<Job, Subject> subjects = new HashMap<>();
    for (Job job : jobs) {
      if (job.message() instanceof Inbound.Reprocessed message
          && !(job.admission instanceof Admission.Undecoded)) {
        subjects.put(job, new Subject(message, job.admission));
      }
    }
    TraceRows rows = rowsOf(subjects.values());
    Map<Job, Admission> admissions = new HashMap<>();
    subjects.forEach(
        (job, each) ->
            admissions.put(job, ReprocessRules.admit(each.message, each.decoded, rows, false)));
    return admissions;
  }

  Admission admitAtItsTurn(Inbound.Reprocessed message, Admission decoded) {
    return ReprocessRules.admit(
        message, decoded, rowsOf(List.of(new Subject(message, decoded))), true);
  }

  private TraceRows rowsOf(Collection<Subject> subjects) {
    List<UUID> origins = new ArrayList<>();
    List<Claim> claims = new ArrayList<>();
    List<UUID> hashes = new ArrayList<>();
    for (Subject each : subjects) {
      origins.add(each.message.firstOriginHash());
      if (each.decoded instanceof Admission.Ready ready) {
        claims.add(ready.claim());
        hashes.addAll(ReprocessRules.hashesToRead(each.message, ready.claim()));
      }
    }
    return TraceFinder.withConflicts(replays, replays.traces(origins, hashes), claims);
  }

  private record Subject(Inbound.Reprocessed message, Admission decoded) {}
}
