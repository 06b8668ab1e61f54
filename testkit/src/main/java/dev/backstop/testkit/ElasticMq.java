package dev.backstop.testkit;

import com.typesafe.config.ConfigFactory;
import dev.backstop.testkit.internal.Loopback;
import dev.backstop.testkit.internal.Queues;
import org.apache.pekko.actor.ActorSystem;
import org.elasticmq.NodeAddress;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;

/** An ElasticMQ server with its own actor system. */
final class ElasticMq {
  // A long poll holds a connection, and Pekko's default request timeout equals the longest poll.
  private static final String CONFIG =
      """
      pekko.daemonic = on
      pekko.loggers = ["org.apache.pekko.event.slf4j.Slf4jLogger"]
      pekko.logging-filter = "org.apache.pekko.event.slf4j.Slf4jLoggingFilter"
      pekko.log-dead-letters = off
      pekko.log-dead-letters-during-shutdown = off
      pekko.coordinated-shutdown.run-by-jvm-shutdown-hook = off
      pekko.jvm-shutdown-hooks = off
      pekko.http.server.request-timeout = 30s
      """;

  private final ActorSystem actors =
      ActorSystem.create(
          "elasticmq", ConfigFactory.parseString(CONFIG).withFallback(ConfigFactory.load()));

  ElasticMq(int port) {
    try {
      SQSRestServerBuilder.withActorSystem(actors)
          .withInterface(Loopback.HOST)
          .withPort(port)
          .withServerAddress(new NodeAddress("http", Loopback.HOST, port, ""))
          .withAWSRegion(Queues.REGION)
          .start()
          .waitUntilStarted();
    } catch (RuntimeException e) {
      actors.terminate();
      throw e;
    }
  }

  void stop() {
    actors.terminate();
    actors.getWhenTerminated().toCompletableFuture().join();
  }
}
