package dev.backstop.service;

import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.settings.ConfigurableHandler;
import dev.backstop.spi.Destination;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does what its payload says, in the service's JVM. */
public final class ScriptedHandler implements ConfigurableHandler<String>, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ScriptedHandler.class);

  private final Dependency psp = Dependency.builder("psp").build();
  private final AtomicInteger runs = new AtomicInteger();
  private Destination receipts;

  @Override
  public void useDestinations(Function<String, Destination> destinations) {
    receipts = destinations.apply("receipts");
  }

  @Override
  public void handle(Message<String> message, HandlerContext ctx) throws Exception {
    log.info("Handling {}", message.payload());
    switch (message.payload()) {
      case "retry-then-die" -> {
        int run = runs.incrementAndGet();
        if (run < 3) {
          throw run == 1 ? new TransientException("not yet") : new PermanentException("no");
        }
      }
      case "effects" -> {
        ctx.run(psp, "charge", key -> {});
        ctx.publish(receipts, OutgoingMessage.of("receipt"));
      }
      case "wait" -> {
        while (!Files.exists(Path.of("go"))) {
          Thread.sleep(20);
        }
      }
      default -> {}
    }
    ctx.writeOnCommit("insert into done (payload) values (?)", message.payload());
  }

  @Override
  public void close() {
    log.info("The handler is closed");
  }
}
