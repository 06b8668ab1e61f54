package dev.backstop.sqs;

import dev.backstop.spi.Intake;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The backlog gauges of one receiver. Asking for them also shows whether SQS is there. */
final class Backlog implements AutoCloseable {
  private static final String ASK = "read the queue's attributes";
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  private final SqsQueue queue;
  private final Troubles troubles;
  private final MeterRegistry registry;
  private final List<Meter> meters;
  private volatile double messages;

  Backlog(
      SqsQueue queue,
      Intake intake,
      Loans loans,
      Troubles troubles,
      Map<QueueAttributeName, String> attributes) {
    this.queue = queue;
    this.troubles = troubles;
    registry = intake.meterRegistry();
    messages = count(attributes);
    Tags tags = Tags.of("consumer", intake.consumer());
    meters =
        List.of(
            Gauge.builder("backstop.backlog", () -> messages)
                .description("Messages at the broker that the consumer has not finished")
                .tags(tags)
                .register(registry),
            Gauge.builder("backstop.backlog.age", () -> ageInSeconds(loans))
                .description("Age of the oldest unfinished message that this instance holds")
                .baseUnit("seconds")
                .tags(tags)
                .register(registry));
  }

  /** Waits for the interval, then asks SQS. */
  void refresh() throws InterruptedException {
    Thread.sleep(INTERVAL.toMillis());
    try {
      messages = count(queue.attributes());
      troubles.clear(ASK);
    } catch (RuntimeException e) {
      messages = Double.NaN;
      troubles.report(ASK, e);
    }
  }

  private static double count(Map<QueueAttributeName, String> attributes) {
    return Stream.of(
            QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
            QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE)
        .mapToDouble(name -> Double.parseDouble(attributes.getOrDefault(name, "0")))
        .sum();
  }

  private static double ageInSeconds(Loans loans) {
    long now = System.currentTimeMillis();
    return Math.max(0, now - loans.oldestTimestamp().orElse(now)) / 1000.0;
  }

  @Override
  public void close() {
    meters.forEach(registry::remove);
  }
}
