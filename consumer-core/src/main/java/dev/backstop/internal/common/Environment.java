package dev.backstop.internal.common;

import dev.backstop.internal.effects.Effects;
import dev.backstop.internal.outbox.Publisher;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Hashes;

/**
 * What every part of a running consumer works with.
 *
 * @param parkedDue wakes the thread that leases parked messages
 */
public record Environment(
    Settings<?> settings,
    ConsumerStore store,
    StoreHealth storeHealth,
    Hashes hashes,
    Meters meters,
    Threads threads,
    Brakes brakes,
    Alarm parkedDue,
    Effects effects,
    Publisher publisher) {}
