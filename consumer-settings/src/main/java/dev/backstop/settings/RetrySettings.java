package dev.backstop.settings;

import dev.backstop.RetryPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link RetryPolicy}. */
public record RetrySettings(
    @Nullable Duration initialDelay, @Nullable Duration maxDelay, @Nullable Integer maxAttempts) {}
