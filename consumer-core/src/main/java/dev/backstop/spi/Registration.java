package dev.backstop.spi;

import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import java.time.Duration;

/**
 * What the store must know of a consumer, some of it to compute verdicts while none is running.
 *
 * @param instance names this process to people
 */
public record Registration(
    String consumer,
    String instance,
    Ordering ordering,
    WhenOvertaken whenOvertaken,
    Duration retention,
    Duration replayWindow,
    int maxRedrives,
    Duration handlerTimeout,
    Duration lease) {}
