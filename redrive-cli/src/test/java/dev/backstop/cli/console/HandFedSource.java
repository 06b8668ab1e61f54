package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.ConsumerHealth;
import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Intake;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Source;
import java.util.List;

/** Stands in for the broker, which the console never talks to. */
final class HandFedSource implements Source, Receiver {
  private final String topic;
  private Intake intake;
  private long offset;

  HandFedSource(String topic) {
    this.topic = topic;
  }

  void send(String key, byte[] payload, Header... headers) {
    send(key.getBytes(UTF_8), payload, headers);
  }

  synchronized void send(byte[] key, byte[] payload, Header... headers) {
    intake.accept(
        List.of(
            new Sent(
                new RawMessage(
                    Origin.kafka(topic, 0, offset++),
                    key,
                    payload,
                    List.of(headers),
                    System.currentTimeMillis(),
                    null),
                false,
                false)));
  }

  @Override
  public boolean ordered() {
    return true;
  }

  @Override
  public synchronized Receiver open(Intake opened) {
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

  private record Sent(RawMessage message, boolean suspect, boolean revoked) implements Delivery {
    @Override
    public void acknowledge() {}

    @Override
    public void release() {}
  }
}
