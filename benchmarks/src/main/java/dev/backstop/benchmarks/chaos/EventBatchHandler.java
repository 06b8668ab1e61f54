package dev.backstop.benchmarks.chaos;

import dev.backstop.BatchContext;
import dev.backstop.BatchHandler;
import dev.backstop.Message;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Does for a list of events what {@link EventHandler} does for one. Each run draws how it writes,
 * and whether a failing event is failed alone or makes the whole batch throw.
 */
final class EventBatchHandler implements BatchHandler<Event> {

  private final EventHandler steps;
  private final MeterRegistry meters;

  private enum Writes {
    OF_EACH_MESSAGE,
    OF_THE_BATCH,
    ON_THE_CONNECTION;

    static Writes any() {
      List<Writes> all = List.of(values());
      return all.get(ThreadLocalRandom.current().nextInt(all.size()));
    }
  }

  private interface Step {
    void take() throws Exception;
  }

  private record Change(Message<Event> message, Evidence.Balance balance) {}

  EventBatchHandler(EventHandler steps, MeterRegistry meters) {
    this.steps = steps;
    this.meters = meters;
  }

  @Override
  public void handle(List<Message<Event>> messages, BatchContext<Event> ctx) throws Exception {
    if (messages.size() > 1) {
      count(messages.stream().map(Message::payload).toList());
    }
    new Run(ctx).apply(messages);
  }

  private void count(List<Event> batch) {
    Tally.BATCHES.count(meters);
    if (batch.stream().map(Event::key).distinct().count() < batch.size()) {
      Tally.BATCHES_WITH_FOLLOWERS.count(meters);
    }
    if (batch.stream().anyMatch(event -> event.charge() != Event.Charge.NONE)) {
      Tally.BATCHES_WITH_CALLS.count(meters);
    }
  }

  private final class Run {
    private final BatchContext<Event> ctx;
    private final Writes writes = Writes.any();
    private final boolean throwsForAll = ThreadLocalRandom.current().nextInt(3) == 0;

    Run(BatchContext<Event> ctx) {
      this.ctx = ctx;
    }

    /** It also writes for the events behind a failed one, which the runtime must leave out. */
    void apply(List<Message<Event>> messages) throws Exception {
      Map<Message<Event>, String> receipts = new LinkedHashMap<>();
      for (Message<Event> message : messages) {
        attempt(
            message, () -> receipts.put(message, steps.begin(message.payload(), ctx.of(message))));
      }
      List<Change> changes = new ArrayList<>();
      for (Map.Entry<Message<Event>, String> begun : receipts.entrySet()) {
        Message<Event> message = begun.getKey();
        steps.book(
            message.payload(),
            Mode.of(ctx.of(message)),
            begun.getValue(),
            writer(message),
            writes == Writes.OF_EACH_MESSAGE ? ctx.of(message)::publish : ctx::publish);
        EventHandler.changesOf(message.payload())
            .forEach(change -> changes.add(new Change(message, change)));
      }
      changes.sort(Comparator.comparingInt(change -> change.balance().account()));
      for (Change change : changes) {
        steps.add(change.balance(), writer(change.message()));
      }
      Thread.sleep(messages.get(0).payload().workMillis());
      for (Message<Event> message : receipts.keySet()) {
        attempt(message, () -> steps.failIfTold(message.payload(), ctx.of(message)));
      }
    }

    private void attempt(Message<Event> message, Step step) throws Exception {
      try {
        step.take();
      } catch (Exception e) {
        if (throwsForAll || e instanceof InterruptedException) {
          throw e;
        }
        ctx.fail(message, e);
        Tally.FAILED_ALONE.count(meters);
      }
    }

    private EventHandler.Writer writer(Message<Event> message) throws SQLException {
      return switch (writes) {
        case OF_EACH_MESSAGE -> ctx.of(message)::writeOnCommit;
        case OF_THE_BATCH -> ctx::writeOnCommit;
        case ON_THE_CONNECTION -> EventHandler.Writer.on(ctx.connection());
      };
    }
  }
}
