package dev.backstop.internal.run;

import dev.backstop.internal.common.Settings;
import dev.backstop.internal.policy.NextStep;
import dev.backstop.spi.Failure;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A failure before it is known what follows.
 *
 * @param delay what the failure itself asked for
 * @param excused whether an outage explains it, which may come to light only while it is recorded
 */
record Setback(Failure failure, @Nullable Duration delay, BooleanSupplier excused) {
  static Setback blaming(Failure failure) {
    return new Setback(failure, null, () -> false);
  }

  NextStep next(Settings.Failures policy, NextStep.Past past) {
    return excused.getAsBoolean()
        ? NextStep.waiting(policy, past, delay, ThreadLocalRandom.current())
        : NextStep.spending(
            policy,
            past,
            failure.kind(),
            Objects.requireNonNullElse(delay, Duration.ZERO),
            ThreadLocalRandom.current());
  }
}
