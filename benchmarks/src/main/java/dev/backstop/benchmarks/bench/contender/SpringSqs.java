package dev.backstop.benchmarks.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.awspring.cloud.sqs.listener.SqsMessageListenerContainer;
import java.time.Duration;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** Spring Cloud AWS with a transaction per message, and Backstop's concurrency and poll time. */
final class SpringSqs {
  private SpringSqs() {}

  static AutoCloseable start(RunSpec spec) {
    JdbcLedger ledger = new JdbcLedger(spec);
    SqsAsyncClient client = SqsClients.build(SqsAsyncClient.builder(), spec.source());
    SqsMessageListenerContainer<String> container =
        SqsMessageListenerContainer.<String>builder()
            .sqsAsyncClient(client)
            .queueNames(spec.source().name())
            .configure(
                options -> options.maxConcurrentMessages(64).pollTimeout(Duration.ofSeconds(1)))
            .messageListener(message -> ledger.apply(message.getPayload().getBytes(UTF_8)))
            .build();
    container.start();
    return () -> {
      try (ledger;
          client) {
        container.stop();
      }
    };
  }
}
