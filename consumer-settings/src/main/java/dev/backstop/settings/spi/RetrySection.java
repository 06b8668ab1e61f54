package dev.backstop.settings.spi;

import dev.backstop.RetryPolicy;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingValues;
import java.time.Duration;

/** The settings under a consumer's {@code retry}. {@link RetryPolicy} checks them. */
public final class RetrySection {
  /** Every setting that is defined below. */
  public static final SettingSection SECTION = new SettingSection();

  public static final Setting<Duration> INITIAL_DELAY =
      SECTION.add(
          Setting.of(
                  "initial-delay",
                  Duration.class,
                  "The delay before the second attempt, which then doubles. Each delay is"
                      + " shortened at random by up to half, so that messages that failed together"
                      + " do not return together.")
              .byDefault(PlainSettings.DEFAULT_RETRY.initialDelay()));

  public static final Setting<Duration> MAX_DELAY =
      SECTION.add(
          Setting.of("max-delay", Duration.class, "The longest delay.")
              .byDefault(PlainSettings.DEFAULT_RETRY.maxDelay()));

  public static final Setting<Integer> MAX_ATTEMPTS =
      SECTION.add(
          Setting.of(
                  "max-attempts",
                  Integer.class,
                  "After this many attempts, the first included, the message becomes a dead letter.")
              .byDefault(PlainSettings.DEFAULT_RETRY.maxAttempts()));

  private RetrySection() {}

  /** The settings that describe this policy. */
  public static SettingValues of(RetryPolicy policy) {
    return SettingValues.NONE
        .with(INITIAL_DELAY, policy.initialDelay())
        .with(MAX_DELAY, policy.maxDelay())
        .with(MAX_ATTEMPTS, policy.maxAttempts());
  }

  static RetryPolicy toPolicy(SettingValues values) {
    return RetryPolicy.exponential(values.get(INITIAL_DELAY), values.get(MAX_DELAY))
        .maxAttempts(values.get(MAX_ATTEMPTS));
  }
}
