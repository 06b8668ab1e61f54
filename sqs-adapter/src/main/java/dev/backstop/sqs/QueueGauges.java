package dev.backstop.sqs;

import dev.backstop.spi.Intake;
import dev.backstop.spi.OngoingFailures;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The backlog gauges of one receiver. Asking for them also shows whether SQS is there. */
final class QueueGauges implements AutoCloseable {
  private static final String ASK = "read the queue's attributes";
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  private final SqsQueue queue;
  private final OngoingFailures ongoingFailures;
  private final MeterRegistry registry;
  private final List<Meter> meters;
  private volatile double messages;

  QueueGauges(
      SqsQueue queue,
      Intake intake,
      HeldMessages heldMessages,
      OngoingFailures ongoingFailures,
      Map<QueueAttributeName, String> attributes) {
    this.queue = queue;
    this.ongoingFailures = ongoingFailures;
    registry = intake.meterRegistry();
    messages = count(attributes);
    Tags tags = Tags.of("consumer", intake.consumer());
    meters =
        List.of(
            Gauge.builder("backstop.backlog", () -> messages)
                .description("Messages at the broker that the consumer has not finished")
                .tags(tags)
                .register(registry),
            Gauge.builder("backstop.backlog.age", () -> ageInSeconds(heldMessages))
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
      ongoingFailures.clear(ASK);
    } catch (RuntimeException e) {
      messages = Double.NaN;
      ongoingFailures.report(ASK, queue.describe(e));
    }
  }

  private static double count(Map<QueueAttributeName, String> attributes) {
    return (double)
        SqsQueue.sum(
            attributes,
            QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
            QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE);
  }

  private static double ageInSeconds(HeldMessages heldMessages) {
    long now = System.currentTimeMillis();
    return Math.max(0, now - heldMessages.oldestTimestamp().orElse(now)) / 1000.0;
  }

  @Override
  public void close() {
    meters.forEach(registry::remove);
  }
}
