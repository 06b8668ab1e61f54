package dev.backstop.kafka;

import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Says which credentials or ACL a failure asks for. Empty for a failure of another kind. */
final class AccessDenials {
  private AccessDenials() {}

  static Optional<String> ofReading(Throwable failure, String group) {
    if (KafkaCauses.find(failure, GroupAuthorizationException.class) != null) {
      return denies("Read on group '" + group + "'");
    }
    TopicAuthorizationException denied =
        KafkaCauses.find(failure, TopicAuthorizationException.class);
    if (denied == null) {
      return ofSigningIn(failure);
    }
    return denies(
        denied.unauthorizedTopics().isEmpty()
            ? "Read on one of the topics"
            : "Read on the topics " + new TreeSet<>(denied.unauthorizedTopics()));
  }

  static String ofReadingMatched(List<String> topics) {
    return "Kafka denies Read on the topics %s. Grant it in the cluster's ACLs, or leave them out of topicPattern."
        .formatted(topics);
  }

  static Optional<String> ofWriting(Throwable failure, String topic) {
    String write = "Write on topic '" + topic + "'";
    if (KafkaCauses.find(failure, TopicAuthorizationException.class) != null) {
      return denies(write);
    }
    // A newer broker gives this answer too, to a user who may write to no topic at all.
    if (KafkaCauses.find(failure, ClusterAuthorizationException.class) != null) {
      return denies(write + ", or IdempotentWrite on the cluster, which brokers before 2.8 need");
    }
    return ofSigningIn(failure);
  }

  /** What follows "Kafka" in a sentence about a failed sign-in. */
  static String refusedCredentials(AuthenticationException failure) {
    return "refused the credentials (%s). Check the password, and the sasl.* and ssl.* properties."
        .formatted(failure.getMessage());
  }

  private static Optional<String> ofSigningIn(Throwable failure) {
    return Optional.ofNullable(KafkaCauses.find(failure, AuthenticationException.class))
        .map(refused -> "Kafka " + refusedCredentials(refused));
  }

  private static Optional<String> denies(String what) {
    return Optional.of("Kafka denies " + what + ". Grant it in the cluster's ACLs.");
  }
}
