package dev.backstop.it.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.backstop.Decoder;
import dev.backstop.Header;
import dev.backstop.Message;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.sqs.SnsDecoder;
import dev.backstop.testkit.internal.Queues;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** Consumers of a queue that is subscribed to an SNS topic. */
class SnsSubscriptionTest {
  enum Subscription {
    RAW,
    ENVELOPED;

    Decoder<String> around(Decoder<String> decoder) {
      return this == RAW ? decoder : SnsDecoder.unwrap(decoder);
    }
  }

  private static SnsClient sns;

  @BeforeAll
  static void connect() {
    assumeTrue(Servers.sqsIsMoto(), "ElasticMQ has no SNS; bin/compat-sqs runs these on moto");
    sns =
        SnsClient.builder()
            .endpointOverride(Servers.sqsEndpoint())
            .region(Region.of(Queues.REGION))
            .defaultsMode(DefaultsMode.LEGACY)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
            .build();
  }

  @AfterAll
  static void close() {
    if (sns != null) {
      sns.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"RAW, String", "ENVELOPED, String", "RAW, Binary", "ENVELOPED, Binary"})
  void theDecoderGetsThePublishedTextAndAttribute(Subscription subscription, String type) {
    boolean binary = type.equals("Binary");
    assumeFalse(
        binary && subscription == Subscription.RAW,
        "moto fails on a raw message's binary attribute");
    String text = "{\"note\": \"5 € \\\\ 😀\"}";
    byte[] value = binary ? new byte[] {0, -1} : "é".getBytes(UTF_8);
    List<Header> headers = new CopyOnWriteArrayList<>();
    Decoder<String> notingHeaders =
        new Decoder<>() {
          @Override
          public String decode(byte[] bytes) {
            return new String(bytes, UTF_8);
          }

          @Override
          public String decodeMessage(Message<byte[]> message) {
            headers.addAll(message.headers());
            return decode(message.payload());
          }
        };
    MessageAttributeValue.Builder attribute =
        binary
            ? MessageAttributeValue.builder().binaryValue(SdkBytes.fromByteArray(value))
            : MessageAttributeValue.builder().stringValue(new String(value, UTF_8));
    Map<String, MessageAttributeValue> attributes =
        Map.of("tenant", attribute.dataType(type).build());
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      String topic = subscribe(rig, subscription);
      sns.publish(event -> event.topicArn(topic).message(text).messageAttributes(attributes));
      rig.start(rig.consumer(subscription.around(notingHeaders), Rig.BOOKING));

      rig.awaitLedger(text);
      assertThat(headers).containsOnly(Header.ofBytes("tenant", value));
    }
  }

  @ParameterizedTest
  @EnumSource
  void anEventPublishedTwiceIsAppliedOnceAndIsNoConflict(Subscription subscription) {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      String topic = subscribe(rig, subscription);
      for (String text : List.of("a-1", "a-1", "b-1")) {
        sns.publish(event -> event.topicArn(topic).message(text));
      }
      rig.start(
          rig.consumer(subscription.around(Decoder.text()), Rig.BOOKING)
              .idempotencyKey(Message::payload));
      rig.awaitIdle();

      assertThat(rig.ledger()).containsExactlyInAnyOrder("a-1", "b-1");
      assertThat(rig.deadLetters()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFifoTopicsMessageGroupIsTheKey(Subscription subscription) {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      String topic = subscribe(rig, subscription);
      sns.publish(
          event ->
              event.topicArn(topic).message("x").messageGroupId("a").messageDeduplicationId("1"));
      rig.start(
          rig.consumer(
              subscription.around(Decoder.text()),
              (message, ctx) -> ctx.writeOnCommit(Rig.BOOK, message.key().orElseThrow())));

      rig.awaitLedger("a");
    }
  }

  @Test
  void unwrappingARawSubscriptionMakesADeadLetter() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      String topic = subscribe(rig, Subscription.RAW);
      sns.publish(event -> event.topicArn(topic).message("a-1"));
      rig.start(rig.consumer(SnsDecoder.unwrap(Decoder.text()), Rig.BOOKING));
      rig.awaitIdle();

      assertThat(rig.ledger()).isEmpty();
      assertThat(rig.deadLetters()).singleElement().asString().startsWith("a-1 undecodable");
    }
  }

  /** Subscribes the rig's queue to a new topic, and returns the topic's ARN. */
  private static String subscribe(Rig rig, Subscription subscription) {
    boolean fifo = rig.channel.broker == Broker.SQS_FIFO;
    String name = Servers.uniqueName("events") + (fifo ? ".fifo" : "");
    Map<String, String> attributes = fifo ? Map.of("FifoTopic", "true") : Map.of();
    String topic = sns.createTopic(r -> r.name(name).attributes(attributes)).topicArn();
    String queue = new TestQueue(rig.channel.address).attribute(QueueAttributeName.QUEUE_ARN);
    String raw = Boolean.toString(subscription == Subscription.RAW);
    sns.subscribe(
        r ->
            r.topicArn(topic)
                .protocol("sqs")
                .endpoint(queue)
                .attributes(Map.of("RawMessageDelivery", raw)));
    return topic;
  }
}
