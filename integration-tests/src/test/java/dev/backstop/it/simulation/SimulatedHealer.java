package dev.backstop.it.simulation;

import dev.backstop.internal.rules.RetryTiming;
import dev.backstop.spi.AutoRedrives;
import dev.backstop.spi.Journal;
import dev.backstop.spi.StepsInDoubt;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** What instances do with no command: they look steps up at the bank, and order replays. */
final class SimulatedHealer {
  private static final RetryTiming TIMING = new RetryTiming(Duration.ofSeconds(10));

  private final Simulation world;
  private final Set<UUID> chargedUnder = new HashSet<>();

  SimulatedHealer(Simulation world) {
    this.world = world;
  }

  void bankHasCharged(Journal.Intent intent) {
    chargedUnder.add(intent.inboxHash());
  }

  /**
   * Whether the bank says that it has charged. Only the new version asks, and may get no answer.
   */
  boolean finds(SimulatedInstance instance, Journal.Intent intent) {
    return world.plot != Plot.PLAIN
        && instance.newVersion
        && !world.injects()
        && chargedUnder.contains(intent.inboxHash());
  }

  void tick(SimulatedInstance instance) {
    if (instance.newVersion) {
      settleDoubts(instance);
    }
    if (world.plot.heals()) {
      AutoRedrives store = instance.store.replays().automatic();
      instance.call(() -> rehearseUntried(instance), started -> {}, () -> {});
      instance.call(
          store::retryable, causes -> causes.forEach(cause -> retry(instance, cause)), () -> {});
    }
  }

  /** An instance does this before it takes its first message too, which holds the keys. */
  boolean rehearseUntried(SimulatedInstance instance) {
    boolean started = instance.store.replays().automatic().rehearseUntried();
    if (started) {
      world.note(() -> instance + " orders a rehearsal");
    }
    return started;
  }

  private void retry(SimulatedInstance instance, AutoRedrives.Retryable cause) {
    Duration sinceRecovery =
        world.recoveredAt == 0 ? null : Duration.ofMinutes(world.now - world.recoveredAt);
    TIMING
        .decide(cause, sinceRecovery)
        .ifPresent(
            retry ->
                instance.call(
                    () ->
                        instance
                            .store
                            .replays()
                            .automatic()
                            .retry(cause, retry.failedBefore(), retry.probe()),
                    started ->
                        world.note(() -> "%s orders %s: %s".formatted(instance, retry, started)),
                    () -> {}));
  }

  private void settleDoubts(SimulatedInstance instance) {
    StepsInDoubt store = instance.store.replays().stepsInDoubt();
    List<StepsInDoubt.Step> due =
        store.take(Set.of(SimulatedHandler.STEP)).stream()
            .sorted(Comparator.comparing(step -> step.intent().nonce()))
            .toList();
    for (StepsInDoubt.Step step : due) {
      if (finds(instance, step.intent())) {
        instance.call(
            () -> {
              boolean recorded = store.record(step, new byte[] {'1'});
              world.storeChanged(
                  () -> "%s has found %s: %s".formatted(instance, step.intent(), recorded));
              return recorded;
            },
            recorded -> {},
            () -> {});
      }
    }
  }
}
