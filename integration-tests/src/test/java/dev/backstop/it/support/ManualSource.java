package dev.backstop.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.ConsumerHealth;
import dev.backstop.Origin;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Intake;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Stands where the broker stands, so that a test decides which instance gets what, and when. */
public class ManualSource implements Source, Receiver {
  private final String topic = Servers.uniqueName("manual");
  private final AtomicLong offsets = new AtomicLong();
  private final AtomicInteger unacknowledged = new AtomicInteger();
  private volatile Intake intake;

  /** Delivers the payloads at once, each under a key of its own, and does not wait. */
  public void hand(List<String> payloads) {
    hand(payloads, payload -> null);
  }

  /** The same, each under the key that {@link Rig#keyOf} gives it. */
  public void handKeyed(String... payloads) {
    hand(List.of(payloads), payload -> Rig.keyOf(payload).getBytes(UTF_8));
  }

  private void hand(List<String> payloads, Function<String, byte[]> keyOf) {
    List<Delivery> batch = new ArrayList<>();
    for (String payload : payloads) {
      batch.add(
          new Handed(
              new RawMessage(
                  Origin.kafka(topic, 0, offsets.getAndIncrement()),
                  keyOf.apply(payload),
                  payload.getBytes(UTF_8),
                  List.of(),
                  System.currentTimeMillis(),
                  null)));
    }
    unacknowledged.addAndGet(batch.size());
    intake.accept(batch);
  }

  public int unacknowledged() {
    return unacknowledged.get();
  }

  /** Whether a broker would be asked for more. */
  public boolean hasRoom() {
    return intake.hasRoom();
  }

  @Override
  public boolean ordered() {
    return true;
  }

  @Override
  public Receiver open(Intake opened) {
    intake = opened;
    return this;
  }

  @Override
  public ConsumerHealth health() {
    return new ConsumerHealth(true, true, "");
  }

  @Override
  public void stop() {}

  @Override
  public void close() {}

  private final class Handed implements Delivery {
    private final RawMessage message;

    Handed(RawMessage message) {
      this.message = message;
    }

    @Override
    public RawMessage message() {
      return message;
    }

    @Override
    public boolean suspect() {
      return false;
    }

    @Override
    public boolean revoked() {
      return false;
    }

    @Override
    public void acknowledge() {
      unacknowledged.decrementAndGet();
    }

    @Override
    public void release() {}
  }
}
