package dev.backstop.internal.replay;

import dev.backstop.internal.common.Activity;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.effects.StepLookups;
import dev.backstop.internal.run.Admitter;
import dev.backstop.internal.run.DetachedJob;
import dev.backstop.spi.StepsInDoubt;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Asks, from time to time, about the steps in doubt that dead letters have. */
public record DoubtSettler(
    Set<String> steps,
    StepsInDoubt store,
    Admitter admitter,
    StepLookups lookups,
    StoreHealth storeHealth,
    Pauses pauses,
    Activity activity)
    implements Loops.Periodic {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  @Override
  public Duration runOnce() {
    List<StepsInDoubt.Step> due =
        pauses.mayRun() ? storeHealth.ask(() -> store.take(steps)).orElse(List.of()) : List.of();
    try {
      for (StepsInDoubt.Step step : due) {
        settle(step);
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
    return due.isEmpty() ? INTERVAL : Duration.ZERO;
  }

  private void settle(StepsInDoubt.Step step) throws InterruptedException {
    activity.wake(); // only then does the decoder have its timeout
    DetachedJob job = new DetachedJob(step.message());
    admitter.decode(List.of(job));
    StepLookups.Subject message = job.asSubjectOfLookups().orElse(null);
    if (message != null) {
      lookups
          .find(message, step.intent())
          .ifPresent(result -> storeHealth.attempt(() -> store.record(step, result)));
    }
  }
}
