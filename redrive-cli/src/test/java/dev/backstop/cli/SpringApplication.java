package dev.backstop.cli;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.BackOff;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.backoff.FixedBackOff;

/** A real Spring Kafka application that fails every record, in each of its two ways. */
@EnableKafka
class SpringApplication {
  static final String RECOVERED = "recovered";
  static final String RETRYABLE = "retryable";

  private final Map<String, Object> settings =
      Map.of(
          "bootstrap.servers",
          Servers.kafka().bootstrapServers(),
          "auto.offset.reset",
          "earliest",
          "fetch.max.wait.ms",
          50);

  static AnnotationConfigApplicationContext start() {
    for (String topic :
        List.of(
            RECOVERED, RECOVERED + "-dlt", RETRYABLE, RETRYABLE + "-retry", RETRYABLE + "-dlt")) {
      Servers.kafka().createTopic(topic, 1);
    }
    return new AnnotationConfigApplicationContext(SpringApplication.class, Listeners.class);
  }

  @Bean
  DefaultKafkaProducerFactory<String, String> producers() {
    return new DefaultKafkaProducerFactory<>(
        settings, new StringSerializer(), new StringSerializer());
  }

  @Bean
  KafkaTemplate<String, String> kafkaTemplate(
      DefaultKafkaProducerFactory<String, String> producers) {
    return new KafkaTemplate<>(producers);
  }

  @Bean
  ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(
      KafkaTemplate<String, String> template) {
    var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
    factory.setConsumerFactory(
        new DefaultKafkaConsumerFactory<>(
            settings, new StringDeserializer(), new StringDeserializer()));
    factory.setCommonErrorHandler(
        new DefaultErrorHandler(
            new DeadLetterPublishingRecoverer(template), new FixedBackOff(0, 0)));
    factory.getContainerProperties().setPollTimeout(100);
    return factory;
  }

  @Bean
  ThreadPoolTaskScheduler scheduler() {
    return new ThreadPoolTaskScheduler();
  }

  static class Listeners {
    @KafkaListener(id = RECOVERED, topics = RECOVERED)
    void recovered(String payload) {
      throw new ArithmeticException("cannot book " + payload);
    }

    @RetryableTopic(
        attempts = "2",
        backOff = @BackOff(delay = 10),
        autoCreateTopics = "false",
        autoStartDltHandler = "false")
    @KafkaListener(id = RETRYABLE, topics = RETRYABLE)
    void retryable(String payload) {
      throw new ArithmeticException("cannot book " + payload);
    }
  }
}
