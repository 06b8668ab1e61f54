package dev.backstop.it.support;

import dev.backstop.OutgoingMessage;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Destinations without a broker. */
public final class StandIns {
  private StandIns() {}

  public static Destination destination(String name, Supplier<Sender> sender) {
    return new Destination() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Sender open() {
        return sender.get();
      }
    };
  }

  /** A sender that objects to nothing, and gives each message the receipt that it is told to. */
  public static Sender answering(Function<OutgoingMessage, Sender.Receipt> receipt) {
    return new Sender() {
      @Override
      public Optional<String> objection(OutgoingMessage message) {
        return Optional.empty();
      }

      @Override
      public List<Receipt> send(List<OutgoingMessage> messages) {
        return messages.stream().map(receipt).toList();
      }

      @Override
      public void close() {}
    };
  }
}
