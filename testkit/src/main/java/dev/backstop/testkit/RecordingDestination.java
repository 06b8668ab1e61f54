package dev.backstop.testkit;

import dev.backstop.OutgoingMessage;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for a topic or a queue, and keeps what is sent to it. Thread-safe. */
public final class RecordingDestination implements Destination {
  private final String name;
  private final List<OutgoingMessage> sent = new CopyOnWriteArrayList<>();

  /** A destination whose name tells it from the consumer's others. */
  public RecordingDestination(String name) {
    this.name = "test:" + name;
  }

  /** What committed messages have published, in order. */
  public List<OutgoingMessage> messages() {
    return List.copyOf(sent);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Sender open() {
    return new Sender() {
      @Override
      public Optional<String> objection(OutgoingMessage message) {
        return Optional.empty();
      }

      @Override
      public List<Sender.Receipt> send(List<OutgoingMessage> messages) {
        sent.addAll(messages);
        return Collections.nCopies(messages.size(), new Sender.Receipt(Sender.Status.SENT, ""));
      }

      @Override
      public void close() {}
    };
  }
}
