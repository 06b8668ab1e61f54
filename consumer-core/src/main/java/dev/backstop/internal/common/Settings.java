package dev.backstop.internal.common;

import dev.backstop.BatchHandler;
import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.StepLookup;
import dev.backstop.spi.Destination;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingValues;
import dev.backstop.spi.Source;
import dev.backstop.spi.Store;
import dev.backstop.spi.TransactionOpener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's checked settings. The builder documents each.
 *
 * @param plain the values of {@link PlainSettings}, with the defaults that depend on other things
 */
public record Settings<T>(
    Registration registration,
    Source source,
    Store store,
    @Nullable TransactionOpener transactionOpener,
    Code<T> code,
    Failures failures,
    Capacity capacity,
    Publishing publishing,
    SettingValues plain,
    MeterRegistry meterRegistry,
    ObservationRegistry observationRegistry) {

  /** The consumer's name. */
  public String name() {
    return registration.consumer();
  }

  /** The value of one of the {@link PlainSettings} that has a default. */
  public <V> V get(Setting<V> setting) {
    return plain.get(setting);
  }

  /** How long stopping waits for running handlers. */
  public Duration drainTimeout() {
    return get(PlainSettings.DRAIN_TIMEOUT);
  }

  /** The plain values, by the names of the builder's methods. */
  public Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("retry", failures.retry());
    if (code.handling() instanceof Batching<T> batching) {
      values.put("batchMaxSize", batching.maxSize());
      values.put("batchMaxWait", batching.maxWait());
    }
    for (Setting<?> setting : PlainSettings.SECTION.byKey().values()) {
      Object value = plain.find(setting);
      if (value != null) {
        values.put(setting.javaName(), value);
      }
    }
    return Collections.unmodifiableMap(values);
  }

  /** The user's code that sees payloads. */
  public record Code<T>(
      Decoder<T> decoder,
      Handling<T> handling,
      @Nullable Function<Message<T>, @Nullable String> idempotencyKey,
      @Nullable Function<Message<T>, String> conflictDigest,
      @Nullable Function<Message<T>, @Nullable String> orderingKey,
      @Nullable Function<Message<T>, Optional<String>> replayRule,
      @Nullable Function<T, @Nullable String> readableView,
      Map<String, StepLookup<T>> stepLookups) {}

  /** The user's handler, by how it takes its messages. */
  public sealed interface Handling<T> {}

  /** Each message has an attempt of its own. */
  public record OneByOne<T>(MessageHandler<T> handler) implements Handling<T> {}

  /** Messages share an attempt. */
  public record Batching<T>(BatchHandler<T> handler, int maxSize, Duration maxWait)
      implements Handling<T> {}

  /** How failures are treated. */
  public record Failures(
      RetryPolicy retry,
      Duration giveUpAfter,
      List<Function<Throwable, Optional<FailureKind>>> rules,
      UnaryOperator<String> redact,
      int breakerWindow,
      boolean breakerCountsUnexpected) {}

  /** Where the outbox sends to. */
  public record Publishing(
      List<Destination> destinations, @Nullable Destination copyDeadLettersTo) {}

  /** How much runs, and how much is held. */
  public record Capacity(
      int concurrency,
      int maxInFlight,
      long maxInFlightBytes,
      int maxMessageBytes,
      long maxParked,
      long maxDeadLetters) {}
}
