package dev.backstop.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to try to commit a group.
 *
 * @param turnPatience how long to wait until no other group that takes turns is writing for this
 *     consumer or to the same tables; null to take no turn
 * @param oneByOne whether to time each message's writes, which costs a round trip for each
 */
public record GroupTry(@Nullable Duration turnPatience, boolean oneByOne) {}
