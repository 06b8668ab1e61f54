package dev.backstop.internal.run;

import dev.backstop.internal.workers.Workers;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Rehearsed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Runs dead letters as a redrive would, on a thread of its own, and keeps nothing of it. */
public final class Rehearser {
  final Attempt.Factory attempts;
  final Rehearsals store;
  final RehearsalJudge judge;
  private final Workers thread;

  /** {@code thread} has the handler's timeout. */
  public Rehearser(
      Attempt.Factory attempts, Rehearsals store, RehearsalJudge judge, Workers thread) {
    this.attempts = attempts;
    this.store = store;
    this.judge = judge;
    this.thread = thread;
  }

  /** Decodes and admits a page's dead letters, and gives them by key. Waits out an outage. */
  public List<KeyRehearsal> admit(Rehearsals.Page page) throws InterruptedException {
    Map<UUID, List<KeyRehearsal.Letter>> byKey = new LinkedHashMap<>();
    List<Job> jobs = new ArrayList<>();
    for (Rehearsals.Letter letter : page.letters()) {
      Inbound.Redriven message = letter.message();
      Job job = message == null ? null : new DetachedJob(message);
      if (job != null) {
        jobs.add(job);
      }
      byKey
          .computeIfAbsent(letter.keyHash(), key -> new ArrayList<>())
          .add(new KeyRehearsal.Letter(letter.id(), job, letter.obstacle()));
    }
    attempts.admitter().admit(jobs, List.of());
    List<KeyRehearsal> keys = new ArrayList<>();
    byKey
        .values()
        .forEach(
            letters -> keys.add(new KeyRehearsal(letters, keys.isEmpty() && page.continuesKey())));
    return keys;
  }

  /** Runs one transaction of the key, and gives the results that it has brought; possibly none. */
  public List<Rehearsed> rehearse(KeyRehearsal key) throws InterruptedException {
    RehearsalAttempt attempt = new RehearsalAttempt(this, key);
    thread.submit(attempt, true);
    return attempt.awaitResults();
  }
}
