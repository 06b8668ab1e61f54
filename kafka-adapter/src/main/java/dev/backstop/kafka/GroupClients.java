package dev.backstop.kafka;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Makes the Kafka consumers with which a source joins its group, and knows when one is spent. */
record GroupClients(ClientSettings settings, String group) {
  Consumer<byte[], byte[]> create(PollLimit limit) {
    return settings.create(() -> new KafkaConsumer<>(settings.forConsumer(group), limit, limit));
  }

  /**
   * Under KIP-848, a client whose heartbeat is refused throws once and never joins again, though
   * its polls go on to succeed. Under the classic protocol it keeps trying, but with the
   * certificates that it was made with: only a new client reads their files again.
   */
  boolean mustBeReplacedAfter(KafkaException failure) {
    if (KafkaCauses.find(failure, SslAuthenticationException.class) != null) {
      return true;
    }
    return !settings.classicProtocol()
        && KafkaCauses.find(failure, RetriableException.class) == null
        && KafkaCauses.find(failure, TopicAuthorizationException.class) == null;
  }

  /** The failure in words, with the credentials or the ACL that it asks for. */
  String explain(Exception failure) {
    return AccessDenials.ofReading(failure, group)
        .orElse(failure + (failure.getCause() == null ? "" : " (" + failure.getCause() + ")"));
  }
}
