package dev.backstop.it.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PayloadCipher;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.RecordingDestination;
import dev.backstop.triage.Filter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A rig whose own store has no cipher, and consumers on stores that have one. */
abstract class EncryptionFixture {
  final Rig rig = new Rig(Broker.SQS_FIFO);
  final ManualSource source = new ManualSource();
  final RecordingDestination receipts = new RecordingDestination("receipts");

  @AfterEach
  void closeRig() {
    rig.close();
  }

  PostgresStore store(String keys) {
    return store(new TestCipher(keys));
  }

  PostgresStore store(PayloadCipher cipher) {
    return rig.closing(PostgresStore.builder().url(rig.url).poolSize(6).cipher(cipher).build());
  }

  ConsumerBuilder<String> consumer(PostgresStore store, MessageHandler<String> handler) {
    return rig.consumer(handler)
        .store(store)
        .source(source)
        .meterRegistry(new SimpleMeterRegistry())
        .publishesTo(receipts);
  }

  /** Parks these messages for an hour, and stops. */
  void park(PostgresStore store, String... payloads) {
    int before = rig.stored("parked").size();
    try (BackstopConsumer unused =
        rig.start(
            consumer(
                    store,
                    (message, ctx) -> {
                      throw new TransientException("no funds for " + message.payload());
                    })
                .retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1))))) {
      source.handKeyed(payloads);
      Rig.await(() -> assertThat(rig.stored("parked")).hasSize(before + payloads.length));
    }
  }

  void makeDue() {
    rig.store.triage().as("on-call").retry(Filter.all(), "now");
  }

  List<String> sent() {
    return receipts.messages().stream()
        .map(message -> new String(message.payload(), UTF_8))
        .toList();
  }

  /** Why the consumer's instances say that they are paused or slowed. */
  String troubles() {
    return String.join(
        " ", rig.query("select concat(paused_because, slowed_because) from backstop.instance"));
  }
}
