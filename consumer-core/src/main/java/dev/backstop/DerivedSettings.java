package dev.backstop;

import dev.backstop.internal.InstanceName;
import dev.backstop.internal.common.Settings;
import dev.backstop.spi.Envelope;
import dev.backstop.spi.HandFedSource;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Registration;
import dev.backstop.spi.SettingValues;
import dev.backstop.spi.Source;
import dev.backstop.triage.Redrive;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What follows from a consumer's plain values: their defaults, and the runtime's records. */
final class DerivedSettings {
  private DerivedSettings() {}

  static SettingValues withDefaults(SettingValues plain, Source from, boolean hasOrderingKey) {
    // A redrive deletes a dead letter that has expired, so a person must approve of that.
    Duration retention = plain.get(PlainSettings.RETENTION);
    Duration window =
        Collections.min(
            List.of(
                retention,
                Objects.requireNonNullElse(plain.find(PlainSettings.EXPIRE_AFTER), retention)));
    boolean likeStandardQueue = hasOrderingKey && from instanceof HandFedSource;
    return plain
        .withFallback(
            PlainSettings.ORDERING,
            from.ordered() && !likeStandardQueue ? Ordering.KEY : Ordering.NONE)
        .withFallback(PlainSettings.REPLAY_WINDOW, window);
  }

  static Registration registration(
      String name, SettingValues values, Source from, Settings.Code<?> code) {
    return new Registration(
        name,
        InstanceName.get(),
        Objects.requireNonNullElse(values.find(PlainSettings.VERSION), ""),
        values.get(PlainSettings.ORDERING),
        values.get(PlainSettings.WHEN_OVERTAKEN),
        values.get(PlainSettings.RETENTION),
        values.get(PlainSettings.REPLAY_WINDOW),
        values.get(PlainSettings.MAX_REDRIVES),
        values.get(PlainSettings.HANDLER_TIMEOUT),
        values.get(PlainSettings.LEASE),
        from.names(),
        code.idempotencyKey() == null,
        code.decoder() instanceof Envelope,
        replays(values, from));
  }

  static Settings.Failures failures(
      SettingValues values,
      RetryPolicy retry,
      List<Function<Throwable, Optional<FailureKind>>> rules,
      UnaryOperator<String> redact) {
    return new Settings.Failures(
        retry,
        values.get(PlainSettings.GIVE_UP_AFTER),
        List.copyOf(rules),
        redact,
        values.get(PlainSettings.BREAKER_WINDOW),
        values.get(PlainSettings.BREAKER_COUNTS_UNEXPECTED));
  }

  static Settings.Capacity capacity(SettingValues values) {
    return new Settings.Capacity(
        values.get(PlainSettings.CONCURRENCY),
        values.get(PlainSettings.MAX_IN_FLIGHT),
        values.get(PlainSettings.MAX_IN_FLIGHT_BYTES),
        values.get(PlainSettings.MAX_MESSAGE_BYTES),
        values.get(PlainSettings.MAX_PARKED),
        values.get(PlainSettings.MAX_DEAD_LETTERS));
  }

  private static Set<Redrive.Kind> replays(SettingValues values, Source from) {
    Set<Redrive.Kind> kinds = new HashSet<>();
    if (values.get(PlainSettings.REHEARSABLE)) {
      kinds.add(Redrive.Kind.REHEARSAL);
    }
    if (from.rereads()) {
      kinds.add(Redrive.Kind.RECONCILIATION);
    }
    if (values.get(PlainSettings.REPROCESSABLE)) {
      kinds.add(Redrive.Kind.REPROCESS);
    }
    return Set.copyOf(kinds);
  }
}
