package dev.backstop.internal.common;

import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Registration;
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

/** A consumer's checked settings. The builder documents each. */
public record Settings<T>(
    Registration registration,
    Source source,
    Store store,
    @Nullable TransactionOpener transactionOpener,
    Code<T> code,
    Failures failures,
    Capacity capacity,
    Publishing publishing,
    Duration drainTimeout,
    MeterRegistry meterRegistry,
    ObservationRegistry observationRegistry) {

  /** The consumer's name. */
  public String name() {
    return registration.consumer();
  }

  /** The plain values, by the names of the builder's methods. */
  public Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("retry", failures.retry());
    values.put("ordering", registration.ordering());
    values.put("whenOvertaken", registration.whenOvertaken());
    values.put("concurrency", capacity.concurrency());
    values.put("handlerTimeout", registration.handlerTimeout());
    values.put("drainTimeout", drainTimeout);
    values.put("giveUpAfter", failures.giveUpAfter());
    values.put("retention", registration.retention());
    values.put("replayWindow", registration.replayWindow());
    values.put("lease", registration.lease());
    values.put("maxRedrives", registration.maxRedrives());
    values.put("maxInFlight", capacity.maxInFlight());
    values.put("maxInFlightBytes", capacity.maxInFlightBytes());
    values.put("maxMessageBytes", capacity.maxMessageBytes());
    values.put("maxParked", capacity.maxParked());
    values.put("maxDeadLetters", capacity.maxDeadLetters());
    values.put("breakerWindow", failures.breakerWindow());
    values.put("breakerCountsUnexpected", failures.breakerCountsUnexpected());
    return Collections.unmodifiableMap(values);
  }

  /** The user's code that sees payloads. */
  public record Code<T>(
      Decoder<T> decoder,
      MessageHandler<T> handler,
      @Nullable Function<Message<T>, @Nullable String> idempotencyKey,
      @Nullable Function<Message<T>, String> conflictDigest,
      @Nullable Function<Message<T>, Optional<String>> replayRule) {}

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
