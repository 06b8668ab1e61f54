package dev.backstop.benchmarks.bench.contender.jpa;

import dev.backstop.benchmarks.bench.contender.RunSpec;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;

/** Starts either application, with Spring Boot's defaults for JPA and the same pool. */
public final class JpaApplications {
  private JpaApplications() {}

  /** Backstop's starter, with metrics on. */
  public static AutoCloseable startBackstop(RunSpec spec) {
    String consumer = "backstop.consumers." + RunSpec.CONSUMER + ".";
    return start(
        spec,
        WithBackstop.class,
        Map.of(
            consumer + "messages-per-transaction", RunSpec.MESSAGES_PER_TRANSACTION,
            consumer + "kafka.bootstrap-servers", spec.source().broker(),
            consumer + "kafka.topics", spec.source().name(),
            consumer + "kafka.group-id", spec.source().group()));
  }

  /** Spring Kafka with a consumer for each partition, committing offsets after each poll. */
  public static AutoCloseable startListener(RunSpec spec) {
    return start(spec, WithListener.class, Map.of("backstop.enabled", false));
  }

  private static AutoCloseable start(RunSpec spec, Class<?> source, Map<String, Object> settings) {
    // Keeps the benchmark's own logging.
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
    return new SpringApplicationBuilder(Persistence.class, source)
        .web(WebApplicationType.NONE)
        .bannerMode(Banner.Mode.OFF)
        .initializers(context -> context.getBeanFactory().registerSingleton("spec", spec))
        .properties(
            Map.of(
                "spring.datasource.url",
                spec.jdbcUrl(),
                "spring.datasource.hikari.maximum-pool-size",
                RunSpec.POOL_SIZE))
        .properties(settings)
        .run();
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(Bookkeeper.class)
  static class Persistence {}

  @Configuration(proxyBeanMethods = false)
  @Import(BackstopHandler.class)
  static class WithBackstop {
    @Bean
    SimpleMeterRegistry meters() {
      return new SimpleMeterRegistry();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableKafka
  @Import(TransactionalListener.class)
  static class WithListener {
    @Bean
    ConcurrentKafkaListenerContainerFactory<byte[], byte[]> kafkaListenerContainerFactory(
        RunSpec spec) {
      var factory = new ConcurrentKafkaListenerContainerFactory<byte[], byte[]>();
      factory.setConsumerFactory(new DefaultKafkaConsumerFactory<>(spec.kafkaSettings()));
      factory.setConcurrency(RunSpec.Source.PARTITIONS);
      return factory;
    }
  }
}
