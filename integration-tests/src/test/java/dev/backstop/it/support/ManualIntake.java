package dev.backstop.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.BackstopException;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Intake;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Source;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Stands where the runtime stands, so that a test decides when each delivery ends. */
public final class ManualIntake implements Intake, AutoCloseable {
  private final String consumer;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final List<Delivery> deliveries = new ArrayList<>();
  private volatile Predicate<Delivery> acknowledgeAtOnce = delivery -> false;
  private volatile Predicate<Delivery> releaseIfRevoked = delivery -> true;
  private final Set<Delivery> out = ConcurrentHashMap.newKeySet();
  private volatile boolean room = true;
  private volatile Runnable onRoom = () -> {};
  private volatile BackstopException failure;
  private Receiver receiver;

  public ManualIntake(String consumer) {
    this.consumer = consumer;
  }

  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20));
  }

  public static String text(Delivery delivery) {
    return new String(delivery.message().payload(), UTF_8);
  }

  public ManualIntake acknowledging(Predicate<Delivery> which) {
    acknowledgeAtOnce = which;
    return this;
  }

  /** Other deliveries behave like handlers that are still running. */
  public ManualIntake releasingIfRevoked(Predicate<Delivery> which) {
    releaseIfRevoked = which;
    return this;
  }

  public ManualIntake room(boolean room) {
    this.room = room;
    onRoom.run();
    return this;
  }

  public ManualIntake open(Source source) {
    receiver = source.open(this);
    return this;
  }

  public Receiver receiver() {
    return receiver;
  }

  public BackstopException failure() {
    return failure;
  }

  public synchronized List<Delivery> deliveries() {
    return List.copyOf(deliveries);
  }

  public List<String> texts() {
    return deliveries().stream().map(ManualIntake::text).toList();
  }

  /** Waits until there have been at least this many deliveries, and returns all. */
  public List<Delivery> awaitDeliveries(int count) {
    await().alias(count + " deliveries").until(() -> deliveries().size(), size -> size >= count);
    return deliveries();
  }

  public double gauge(String name) {
    return meters.get(name).tag("consumer", consumer).gauge().value();
  }

  public double counter(String name) {
    return meters.get(name).tag("consumer", consumer).counter().count();
  }

  @Override
  public String consumer() {
    return consumer;
  }

  @Override
  public int concurrency() {
    return 8;
  }

  @Override
  public MeterRegistry meterRegistry() {
    return meters;
  }

  @Override
  public boolean hasRoom() {
    return room;
  }

  @Override
  public void onRoom(Runnable listener) {
    onRoom = listener;
  }

  @Override
  public synchronized void accept(List<? extends Delivery> batch) {
    for (Delivery delivery : batch) {
      if (acknowledgeAtOnce.test(delivery)) {
        delivery.acknowledge();
      } else {
        out.add(delivery);
      }
      deliveries.add(delivery);
    }
  }

  /** Ends a delivery that was not acknowledged at once. */
  public void acknowledge(Delivery delivery) {
    if (out.remove(delivery)) {
      delivery.acknowledge();
    }
  }

  public void release(Delivery delivery) {
    if (out.remove(delivery)) {
      delivery.release();
    }
  }

  @Override
  public void releaseRevoked() {
    out.stream().filter(Delivery::revoked).filter(releaseIfRevoked).forEach(this::release);
  }

  @Override
  public void fail(BackstopException reason) {
    failure = reason;
  }

  @Override
  public void close() {
    if (receiver != null) {
      receiver.stop();
      receiver.close();
    }
  }
}
