package dev.backstop.benchmarks.bench.contender;

import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.regions.Region;

/** Clients for the local queue that count their calls. */
final class SqsClients {
  private static final AtomicLong calls = new AtomicLong();

  private SqsClients() {}

  static <B extends AwsClientBuilder<B, C>, C> C build(B builder, RunSpec.Source source) {
    ExecutionInterceptor counter =
        new ExecutionInterceptor() {
          @Override
          public void beforeTransmission(
              Context.BeforeTransmission context, ExecutionAttributes attributes) {
            calls.incrementAndGet();
          }
        };
    return builder
        .endpointOverride(URI.create(source.broker()))
        .region(Region.US_EAST_1)
        .defaultsMode(DefaultsMode.LEGACY)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
        .overrideConfiguration(settings -> settings.addExecutionInterceptor(counter))
        .build();
  }

  /** The calls since the last time this was asked. */
  static long takeCalls() {
    return calls.getAndSet(0);
  }
}
