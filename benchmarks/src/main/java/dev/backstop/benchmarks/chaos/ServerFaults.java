package dev.backstop.benchmarks.chaos;

import java.time.Duration;
import java.util.List;

/** What happens to PostgreSQL and to Kafka's nodes. */
final class ServerFaults {
  private ServerFaults() {}

  static Track of(PostgresPair postgres, List<Broker> affected, FaultLog log) {
    return new Track(
        List.of(Fault.POSTGRES_KILL, Fault.POSTGRES_FAILOVER),
        Duration.ofSeconds(60),
        (fault, random, span) -> {
          log.injected(fault, affected, "the primary");
          postgres.kill();
          span.sleep(Track.seconds(random, 0.5, 6));
          if (fault == Fault.POSTGRES_FAILOVER) {
            postgres.failOver();
          } else {
            postgres.restart();
          }
        });
  }

  static Track of(KafkaCluster kafka, FaultLog log) {
    return new Track(
        List.of(Fault.BROKER_KILL),
        Duration.ofSeconds(70),
        (fault, random, span) -> {
          int node = random.nextInt(KafkaCluster.NODES);
          log.injected(fault, List.of(Broker.KAFKA), "node " + node);
          kafka.kill(node);
          span.sleep(Track.seconds(random, 2, 15));
          kafka.start(node);
          kafka.awaitInSync();
        });
  }
}
