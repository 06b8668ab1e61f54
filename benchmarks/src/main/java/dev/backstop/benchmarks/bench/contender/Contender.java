package dev.backstop.benchmarks.bench.contender;

import dev.backstop.benchmarks.bench.contender.jpa.JpaApplications;

/** One way to apply messages. Those of one product share a JVM. */
public enum Contender {
  BACKSTOP_WRITE("backstop", "Backstop, writeOnCommit"),
  BACKSTOP_CIPHER("backstop", "Backstop, with a cipher"),
  BACKSTOP_CONNECTION("backstop", "Backstop, ctx.connection()"),
  BACKSTOP_SHARED("backstop", "Backstop, 50 a transaction"),
  BACKSTOP_BATCH("backstop", "Backstop, batchHandler"),
  BACKSTOP_JPA("backstop-jpa", "Backstop's starter, 50 a transaction"),
  BACKSTOP_VICTIM("backstop", "Backstop, about to be killed"),
  BACKSTOP_OTHER_KEYS("backstop", "Other keys"),
  BACKSTOP_NEIGHBOUR("backstop", "Another consumer"),
  BACKSTOP_HEAVY("backstop", "Backstop, heavy messages"),
  RECORD_LISTENER("spring-kafka", "Spring Kafka record listener"),
  BATCH_LISTENER("spring-kafka", "Spring Kafka batch listener"),
  ARRAY_INSERT("spring-kafka", "Array-insert ceiling"),
  RETRY_TOPICS("spring-kafka", "Spring Kafka retry topics"),
  JPA_LISTENER("spring-kafka-jpa", "@KafkaListener, @Transactional"),
  PARALLEL_CONSUMER("parallel-consumer", "Parallel Consumer"),
  SPRING_CLOUD_AWS("spring-cloud-aws", "Spring Cloud AWS");

  private final String product;
  private final String label;

  Contender(String product, String label) {
    this.product = product;
    this.label = label;
  }

  /** Names its JVM. */
  public String product() {
    return product;
  }

  /** Names it in reports. */
  public String label() {
    return label;
  }

  /** Whether each of its runs starts a Spring Boot application. */
  public boolean isApplication() {
    return this == BACKSTOP_JPA || this == JPA_LISTENER;
  }

  AutoCloseable start(RunSpec spec) {
    return switch (this) {
      case BACKSTOP_WRITE, BACKSTOP_CIPHER, BACKSTOP_CONNECTION, BACKSTOP_SHARED, BACKSTOP_BATCH ->
          BackstopLedger.start(spec);
      case BACKSTOP_JPA -> JpaApplications.startBackstop(spec);
      case JPA_LISTENER -> JpaApplications.startListener(spec);
      case BACKSTOP_VICTIM, BACKSTOP_OTHER_KEYS, BACKSTOP_NEIGHBOUR -> SuspectLedger.start(spec);
      case BACKSTOP_HEAVY -> HeavyLedger.start(spec);
      case RECORD_LISTENER, BATCH_LISTENER, ARRAY_INSERT -> SpringListeners.start(spec);
      case RETRY_TOPICS -> SpringRetryTopics.start(spec);
      case PARALLEL_CONSUMER -> ParallelLedger.start(spec);
      case SPRING_CLOUD_AWS -> SpringSqs.start(spec);
    };
  }
}
