package dev.backstop.internal.run;

import dev.backstop.Message;
import dev.backstop.spi.StoredText;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import org.slf4j.MDC;

/** Runs a handler with its message's names in the logging context, and within its trace. */
public final class Tracing {
  private static final int MAX_LOGGED_KEY = 200;

  private final String consumer;
  private final ObservationRegistry observations;

  /** The tracing of the consumer with this name. */
  public Tracing(String consumer, ObservationRegistry observations) {
    this.consumer = consumer;
    this.observations = observations;
  }

  void run(Message<?> message, int attempt, Observation.CheckedRunnable<Throwable> handler)
      throws Throwable {
    label(consumer, message, attempt);
    try {
      if (observations.isNoop()) {
        handler.run();
      } else {
        observation(message).observeChecked(handler);
      }
    } finally {
      MDC.clear();
    }
  }

  /** A rehearsal continues no trace, where it would look like an attempt that took effect. */
  void runRehearsal(Message<?> message, int attempt, Observation.CheckedRunnable<Throwable> handler)
      throws Throwable {
    label(consumer, message, attempt);
    MDC.put("rehearsal", "true");
    try {
      handler.run();
    } finally {
      MDC.clear();
    }
  }

  /** A batch continues no trace, since each of its messages may belong to another. */
  void runBatch(int size, Observation.CheckedRunnable<Throwable> handler) throws Throwable {
    MDC.put("consumer", consumer);
    try {
      Observation.createNotStarted("backstop.batch.attempt", observations)
          .contextualName(consumer + " process")
          .lowCardinalityKeyValue("consumer", consumer)
          .highCardinalityKeyValue("messages", Integer.toString(size))
          .observeChecked(handler);
    } finally {
      MDC.clear();
    }
  }

  /** Fills the logging context of one of Backstop's threads. */
  static void label(String consumer, Message<?> message, int attempt) {
    MDC.put("consumer", consumer);
    MDC.put("origin", message.origin().toString());
    MDC.put("attempt", Integer.toString(attempt));
    message.key().ifPresent(key -> MDC.put("key", StoredText.line(key, MAX_LOGGED_KEY, '?')));
  }

  private Observation observation(Message<?> message) {
    ReceiverContext<Message<?>> context =
        new ReceiverContext<>((carrier, name) -> carrier.header(name).orElse(null), Kind.CONSUMER);
    context.setCarrier(message);
    return Observation.createNotStarted("backstop.attempt", () -> context, observations)
        .contextualName(message.origin().source() + " process")
        .lowCardinalityKeyValue("consumer", consumer)
        .highCardinalityKeyValue("origin", message.origin().toString());
  }
}
