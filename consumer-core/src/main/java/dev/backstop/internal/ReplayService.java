package dev.backstop.internal;

import dev.backstop.internal.common.Activity;
import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Service;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.common.Threads;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.policy.ConsumerBreaker;
import dev.backstop.internal.policy.FailureText;
import dev.backstop.internal.replay.AutoRedriver;
import dev.backstop.internal.replay.Carrier;
import dev.backstop.internal.replay.DoubtSettler;
import dev.backstop.internal.replay.ReplayRuns;
import dev.backstop.internal.rules.MessageRules;
import dev.backstop.internal.run.Admitter;
import dev.backstop.internal.run.Attempt;
import dev.backstop.internal.run.AttemptContext;
import dev.backstop.internal.run.RehearsalJudge;
import dev.backstop.internal.run.Rehearser;
import dev.backstop.internal.run.TraceFinder;
import dev.backstop.internal.workers.Gate;
import dev.backstop.internal.workers.Workers;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Replays;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Builds and runs what a consumer has for replays, apart from redrives. */
final class ReplayService implements Service {
  private final Loops loops;
  private final Workers rehearsing;
  private final ReplayRuns runs;
  private final @Nullable AutoRedriver automatic;

  /** What it shares with the rest of the consumer. */
  record Shared(
      Attempt.Factory attempts,
      MessageRules rules,
      FailureText words,
      ConsumerBreaker breaker,
      Pauses pauses,
      Activity activity,
      Alarm parkedDue) {}

  ReplayService(
      Settings<?> settings,
      Shared shared,
      BooleanSupplier hasReplay,
      BooleanSupplier hasLiveWork,
      Threads threads) {
    AttemptContext.Factory contexts = shared.attempts().contexts();
    ConsumerStore store = contexts.store();
    Replays replays = store.replays();
    StoreHealth storeHealth = contexts.storeHealth();
    NanoClock clock = contexts.clock();
    Admitter admitter = shared.attempts().admitter();
    Classifier classifier = new Classifier(settings.failures().rules());
    this.rehearsing =
        new Workers(threads, "rehearsal", 1, contexts.handlerTimeout(), Gate.OPEN, true, clock);
    RehearsalJudge judge =
        new RehearsalJudge(shared.rules(), classifier, shared.words(), store::nowMillis);
    this.runs =
        new ReplayRuns(
            settings,
            replays,
            new Rehearser(shared.attempts(), replays.rehearsals(), judge, rehearsing),
            new TraceFinder(admitter, replays, store.hashes(), classifier),
            shared.attempts().meters(),
            shared.parkedDue(),
            hasLiveWork,
            clock);
    this.automatic =
        settings.get(PlainSettings.AUTO_REDRIVE)
            ? new AutoRedriver(
                settings,
                replays.automatic(),
                contexts.effects(),
                shared.breaker(),
                storeHealth,
                shared.pauses(),
                clock)
            : null;
    this.loops = new Loops(threads, shared.activity(), clock);
    if (!settings.registration().replays().isEmpty()) {
      loops.addPeriodic(
          "replay",
          new Carrier(
              settings.name(), replays, runs, hasReplay, storeHealth, shared.pauses(), clock));
    }
    if (automatic != null) {
      loops.addPeriodic("auto-redrive", automatic);
    }
    Set<String> steps = settings.code().stepLookups().keySet();
    if (!steps.isEmpty()) {
      loops.addPeriodic(
          "step-lookups",
          new DoubtSettler(
              steps,
              replays.stepsInDoubt(),
              admitter,
              contexts.effects().lookups(),
              storeHealth,
              shared.pauses(),
              shared.activity()));
    }
  }

  /** The thread that runs rehearsals, which needs a watchdog. */
  Workers workers() {
    return rehearsing;
  }

  @Override
  public void start() {
    if (automatic != null) {
      automatic.holdKeys();
    }
    loops.start();
  }

  @Override
  public void stop() {
    loops.stop();
    runs.disconnect();
  }
}
