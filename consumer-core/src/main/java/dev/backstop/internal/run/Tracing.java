package dev.backstop.internal.run;

import dev.backstop.Message;
import dev.backstop.internal.common.Settings;
import dev.backstop.spi.StoredText;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import java.util.regex.Pattern;
import org.slf4j.MDC;

/** Runs a handler with its message's names in the logging context, and within its trace. */
final class Tracing {
  private static final int MAX_LOGGED_KEY = 200;
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Tracing() {}

  static void run(Settings<?> settings, Decoded<?> decoded, AttemptContext ctx) throws Exception {
    label(settings.name(), decoded.message(), ctx.attempt());
    try {
      if (settings.observationRegistry().isNoop()) {
        handle(settings, decoded, ctx);
      } else {
        observation(settings, decoded.message())
            .<Exception>observeChecked(() -> handle(settings, decoded, ctx));
      }
    } finally {
      MDC.clear();
    }
  }

  /** Fills the logging context of one of Backstop's threads. */
  static void label(String consumer, Message<?> message, int attempt) {
    MDC.put("consumer", consumer);
    MDC.put("origin", message.origin().toString());
    MDC.put("attempt", Integer.toString(attempt));
    message.key().ifPresent(key -> MDC.put("key", printable(key)));
  }

  private static void handle(Settings<?> settings, Decoded<?> decoded, AttemptContext ctx)
      throws Exception {
    if (settings.transactionOpener() != null) {
      ctx.connection(); // the framework's data access joins only a transaction that is already open
    }
    decoded.handle(ctx);
  }

  private static Observation observation(Settings<?> settings, Message<?> message) {
    ReceiverContext<Message<?>> context =
        new ReceiverContext<>((carrier, name) -> carrier.header(name).orElse(null), Kind.CONSUMER);
    context.setCarrier(message);
    return Observation.createNotStarted(
            "backstop.attempt", () -> context, settings.observationRegistry())
        .contextualName(message.origin().source() + " process")
        .lowCardinalityKeyValue("consumer", settings.name())
        .highCardinalityKeyValue("origin", message.origin().toString());
  }

  private static String printable(String key) {
    boolean plain = key.length() <= MAX_LOGGED_KEY;
    for (int i = 0; plain && i < key.length(); i++) {
      plain = key.charAt(i) >= ' ' && key.charAt(i) <= '~';
    }
    return plain ? key : CONTROL.matcher(StoredText.of(key, MAX_LOGGED_KEY)).replaceAll("?");
  }
}
