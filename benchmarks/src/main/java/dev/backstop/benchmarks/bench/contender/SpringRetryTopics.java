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
  static AutoCloseable start(Job job) {
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context.getBeanFactory().registerSingleton("job", job);
    context.register(SpringRetryTopics.class, JdbcLedger.class, Listener.class);
    context.refresh();
    return context;
  }

  @Bean
  ConcurrentKafkaListenerContainerFactory<byte[], byte[]> kafkaListenerContainerFactory(Job job) {
    var factory = new ConcurrentKafkaListenerContainerFactory<byte[], byte[]>();
    factory.setConsumerFactory(new DefaultKafkaConsumerFactory<>(job.kafkaSettings()));
    factory.setConcurrency(Job.Source.PARTITIONS);
    return factory;
  }

  @Bean
  ProducerFactory<byte[], byte[]> producerFactory(Job job) {
    return new DefaultKafkaProducerFactory<>(
        Map.of("bootstrap.servers", job.source().broker()),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  @Bean
  KafkaAdmin kafkaAdmin(Job job) {
    return new KafkaAdmin(Map.of("bootstrap.servers", job.source().broker()));
  }

  @Bean
  TaskScheduler taskScheduler() {
    return new ThreadPoolTaskScheduler();
  }

  @Bean
  RetryTopicConfiguration retryTopics(Job job, ProducerFactory<byte[], byte[]> producers) {
    return RetryTopicConfigurationBuilder.newInstance()
        .fixedBackOff(Job.BACKOFF.toMillis())
        .maxAttempts(10)
        .useSingleTopicForSameIntervals()
        .retryTopicSuffix("-retry-" + job.source().group())
        .doNotConfigureDlt()
        .autoCreateTopicsWith(Job.Source.PARTITIONS, (short) 1)
        .create(new KafkaTemplate<>(producers));
  }

  static class Listener {
    private final JdbcLedger ledger;

    Listener(JdbcLedger ledger) {
      this.ledger = ledger;
    }

    @KafkaListener(topics = "#{job.source.name}", groupId = "#{job.source.group}")
    public void listen(ConsumerRecord<byte[], byte[]> record) {
      ledger.apply(record.value());
    }
  }
}
