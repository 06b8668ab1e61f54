package dev.backstop.benchmarks.bench.contender;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.annotation.EnableKafkaRetryTopic;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.retrytopic.RetryTopicConfiguration;
import org.springframework.kafka.retrytopic.RetryTopicConfigurationBuilder;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring Kafka's non-blocking retries: the record listener, and one retry topic for each run. */
@Configuration(proxyBeanMethods = false)
@EnableKafkaRetryTopic
class SpringRetryTopics {
  static AutoCloseable start(RunSpec spec) {
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context.getBeanFactory().registerSingleton("spec", spec);
    context.register(SpringRetryTopics.class, JdbcLedger.class, Listener.class);
    context.refresh();
    return context;
  }

  @Bean
  ConcurrentKafkaListenerContainerFactory<byte[], byte[]> kafkaListenerContainerFactory(
      RunSpec spec) {
    var factory = new ConcurrentKafkaListenerContainerFactory<byte[], byte[]>();
    factory.setConsumerFactory(new DefaultKafkaConsumerFactory<>(spec.kafkaSettings()));
    factory.setConcurrency(RunSpec.Source.PARTITIONS);
    return factory;
  }

  @Bean
  ProducerFactory<byte[], byte[]> producerFactory(RunSpec spec) {
    return new DefaultKafkaProducerFactory<>(
        Map.of("bootstrap.servers", spec.source().broker()),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  @Bean
  KafkaAdmin kafkaAdmin(RunSpec spec) {
    return new KafkaAdmin(Map.of("bootstrap.servers", spec.source().broker()));
  }

  @Bean
  TaskScheduler taskScheduler() {
    return new ThreadPoolTaskScheduler();
  }

  @Bean
  RetryTopicConfiguration retryTopics(RunSpec spec, ProducerFactory<byte[], byte[]> producers) {
    return RetryTopicConfigurationBuilder.newInstance()
        .fixedBackOff(RunSpec.BACKOFF.toMillis())
        .maxAttempts(10)
        .useSingleTopicForSameIntervals()
        .retryTopicSuffix("-retry-" + spec.source().group())
        .doNotConfigureDlt()
        .autoCreateTopicsWith(RunSpec.Source.PARTITIONS, (short) 1)
        .create(new KafkaTemplate<>(producers));
  }

  static class Listener {
    private final JdbcLedger ledger;

    Listener(JdbcLedger ledger) {
      this.ledger = ledger;
    }

    @KafkaListener(topics = "#{spec.source.name}", groupId = "#{spec.source.group}")
    public void listen(ConsumerRecord<byte[], byte[]> record) {
      ledger.apply(record.value());
    }
  }
}
