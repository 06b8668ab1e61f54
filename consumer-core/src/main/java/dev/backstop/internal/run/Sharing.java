package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchKind;
import dev.backstop.internal.rules.Setback;
import dev.backstop.internal.rules.SharingPace;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.spi.HandFedSource;
import dev.backstop.spi.Labels;
import dev.backstop.spi.PlainSettings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a consumer's handler on several messages in one transaction, while that pays. */
public final class Sharing implements BatchMode {
  private static final Logger log = LoggerFactory.getLogger(Sharing.class);

  final SharingPace pace;
  private final String consumer;
  private final Attempt.Factory attempts;
  private final NanoClock clock;
  private final DistributionSummary sizes;
  private final Map<Setback, Counter> rollbacks = new EnumMap<>(Setback.class);

  /** Registers the meters of shared transactions. */
  public Sharing(Settings<?> settings, Attempt.Factory attempts) {
    this.consumer = settings.name();
    this.attempts = attempts;
    this.clock = attempts.contexts().clock();
    this.pace =
        new SharingPace(
            settings.get(PlainSettings.MESSAGES_PER_TRANSACTION),
            settings.source() instanceof HandFedSource
                ? SharingPace.LONGEST_IN_TESTS
                : SharingPace.LONGEST,
            clock.now());
    this.sizes = attempts.meters().summary("backstop.transaction.size");
    for (Setback setback : Setback.values()) {
      rollbacks.put(
          setback,
          attempts
              .meters()
              .counter("backstop.transaction.rollbacks", "reason", Labels.of(setback)));
    }
  }

  @Override
  public Attempt.Factory attempts() {
    return attempts;
  }

  /** A message that has failed before is likely to again. */
  @Override
  public int maxSize(BatchKind kind) {
    return kind.retried() ? 1 : pace.size(clock.now());
  }

  @Override
  public Duration maxWait(BatchKind kind) {
    return Duration.ZERO;
  }

  @Override
  public void runsAlone() {
    sizes.record(1);
  }

  @Override
  public Run attemptOf(Batch<Job> batch, Runner runner, Deadline deadline) {
    return new SharedAttempt(this, runner, batch);
  }

  /** {@code cutShort} says that its last message allowed no other after it. */
  void committed(int messages, long tookNanos, boolean cutShort) {
    if (messages > 0) {
      sizes.record(messages);
      pace.committed(messages, tookNanos);
    }
    if (cutShort) {
      setBack(Setback.OWN_TRANSACTION, 1);
    }
  }

  void rolledBack(Setback setback, int messages) {
    requireNonNull(rollbacks.get(setback)).increment();
    setBack(setback, messages);
  }

  private void setBack(Setback setback, int wasted) {
    pace.setBack(setback, wasted, clock.now())
        .ifPresent(
            pause ->
                log.info(
                    "{}: messages share no transaction for {} s, because {}",
                    consumer,
                    pause.toSeconds(),
                    setback.often()));
  }
}
