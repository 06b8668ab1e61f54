package dev.backstop.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.DeadLetterSource.Entry;
import dev.backstop.spi.RawMessage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForeignDeadLetterTest {
  private static final Origin IN_DLT = Origin.kafka("payments-dlt", 0, 9);
  private static final Origin FIRST = Origin.kafka("payments", 3, 1207);
  private static final Header OWN = Header.of("traceparent", "00-ab");

  @Test
  void springsFirstOriginAndLastCauseCount() {
    List<Header> headers = new ArrayList<>(List.of(OWN));
    headers.addAll(springOrigin("kafka_dlt-original-", FIRST));
    headers.addAll(springOrigin("kafka_dlt-original-", Origin.kafka("replays", 1, 2)));
    headers.add(Header.of("kafka_dlt-exception-fqcn", "ListenerExecutionFailedException"));
    headers.add(Header.of("kafka_dlt-exception-cause-fqcn", "shop.Declined"));
    headers.add(Header.of("kafka_dlt-exception-message", "declined"));
    headers.add(Header.of("kafka_dlt-exception-stacktrace", "at shop"));
    headers.add(Header.ofBytes("springDeserializerExceptionValue", new byte[] {-84, -19, 0, 5}));

    Entry entry = read(headers);
    assertThat(entry)
        .isEqualTo(new Entry(entry.message(), "shop.Declined", "declined", "at shop", 0));
    assertThat(entry.message().origin()).isEqualTo(FIRST);
    assertThat(entry.message().timestamp()).isEqualTo(1_000);
    assertThat(entry.message().headers()).containsExactly(OWN);
  }

  @Test
  void readsSpringsRetryTopicHeaders() {
    List<Header> headers = new ArrayList<>(springOrigin("kafka_original-", FIRST));
    headers.add(Header.of("kafka_dlt-original-consumer-group", "ledger"));
    headers.add(Header.ofBytes("retry_topic-attempts", new byte[] {2}));
    headers.add(Header.of("kafka_key-exception-fqcn", "shop.BadKey"));
    headers.add(Header.ofBytes("retry_topic-attempts", new byte[] {0, 0, 0, 4}));

    Entry entry = read(headers);
    assertThat(entry.message().origin()).isEqualTo(FIRST);
    assertThat(entry.message().headers()).isEmpty();
    assertThat(entry.exception()).isEqualTo("shop.BadKey");
    assertThat(entry.attempts()).isEqualTo(3);
  }

  @Test
  void readsConnectStreamsAndShareGroups() {
    Entry connect =
        read(decimal("__connect.errors.", "exception.class.name", "A", "exception.message", "a"));
    Entry streams = read(decimal("__streams.errors.", "exception", "B", "stacktrace", "at b"));
    Entry share = read(decimal("__dlq.errors.", "message", "rejected", "delivery.count", "5"));

    assertThat(List.of(connect, streams, share))
        .allMatch(
            entry -> entry.message().origin().equals(FIRST) && entry.message().headers().isEmpty());
    assertThat(connect).isEqualTo(new Entry(connect.message(), "A", "a", null, 0));
    assertThat(streams.exception()).isEqualTo("B");
    assertThat(streams.stackTrace()).isEqualTo("at b");
    assertThat(share).isEqualTo(new Entry(share.message(), null, "rejected", null, 5));
  }

  @Test
  void readsSpringCloudStream() {
    Header lookalike = Header.of("x-original-sender", "shop");
    List<Header> headers = new ArrayList<>(List.of(lookalike));
    headers.addAll(springOrigin("x-original-", FIRST));
    headers.add(Header.of("x-original-timestamp-type", "CreateTime"));
    headers.add(Header.of("x-exception-message", "earlier"));
    headers.addAll(springOrigin("x-original-", Origin.kafka("replays", 1, 2)));
    headers.add(Header.of("x-exception-fqcn", "shop.Declined"));
    headers.add(Header.of("x-exception-message", "declined"));
    headers.add(Header.of("x-exception-stacktrace", "at shop"));

    Entry entry = read(headers);
    assertThat(List.of(entry.exception(), entry.reason(), entry.stackTrace()))
        .containsExactly("shop.Declined", "declined", "at shop");
    assertThat(entry.message().origin()).isEqualTo(FIRST);
    assertThat(entry.message().timestamp()).isEqualTo(1_000);
    assertThat(entry.message().headers()).containsExactly(lookalike);
    assertThat(entry.asEarlierImported().origin()).isEqualTo(IN_DLT);
    assertThat(entry.asEarlierImported().timestamp()).isEqualTo(2_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dead-letter-", "delayed-retry-"})
  void readsSmallRyeWhichPutsItsLatestHeadersFirst(String prefix) {
    List<Header> headers =
        new ArrayList<>(
            List.of(
                Header.of(prefix + "exception-class-name", "shop.Declined"),
                Header.of(prefix + "reason", "declined"),
                Header.of(prefix + "cause-class-name", "bank.Limit"),
                Header.of(prefix + "cause", "over the limit"),
                Header.of(prefix + "topic", "replays"),
                Header.of(prefix + "partition", "1"),
                Header.of(prefix + "offset", "2")));
    headers.addAll(decimal(prefix, "exception-class-name", "shop.Earlier", "reason", "earlier"));
    headers.add(OWN);

    Entry entry = read(headers);
    assertThat(entry.exception()).isEqualTo("shop.Declined");
    assertThat(entry.reason()).isEqualTo("declined; caused by bank.Limit: over the limit");
    assertThat(entry.message().origin()).isEqualTo(FIRST);
    assertThat(entry.message().headers()).containsExactly(OWN);
  }

  @Test
  void theGroupIsTheLastThatAHeaderNames() {
    String spring = "kafka_dlt-original-consumer-group";
    assertThat(read(List.of(Header.of(spring, "ledger"), Header.of(spring, "mailer"))).group())
        .isEqualTo("mailer");
    assertThat(read(List.of(Header.of("__dlq.errors.group", "jobs"))).group()).isEqualTo("jobs");
    assertThat(read(List.of(Header.of("__connect.errors.connector.name", "s3"))).group())
        .isEqualTo("connect-s3");
    assertThat(read(List.of(Header.of("backstop-consumer", "fees"))).group()).isEqualTo("fees");
    assertThat(read(List.of(OWN, Header.ofBytes(spring, null))).group()).isEmpty();
  }

  @Test
  void aRecordWithoutAUsableOriginKeepsItsPlaceInTheDeadLetterTopic() {
    assertThat(read(List.of(OWN)).message().origin()).isEqualTo(IN_DLT);
    assertThat(
            read(springOrigin("kafka_dlt-original-", Origin.kafka("payments", -1, -1)))
                .message()
                .origin())
        .isEqualTo(IN_DLT);
  }

  @Test
  void noDamageToTheHeadersStopsARead() {
    List<Header> sound = new ArrayList<>(springOrigin("kafka_original-", FIRST));
    sound.add(Header.of("retry_topic-attempts", "x"));
    sound.addAll(decimal("__dlq.errors.", "message", "m", "delivery.count", "5"));
    for (int seed = 0; seed < 2_000; seed++) {
      Random random = new Random(seed);
      List<Header> headers = new ArrayList<>(List.of(OWN));
      for (Header header : sound) {
        byte[] noise = new byte[random.nextInt(10)];
        random.nextBytes(noise);
        switch (random.nextInt(8)) {
          case 0 -> headers.add(Header.ofBytes(header.name(), null));
          case 1 -> headers.add(Header.ofBytes(header.name(), noise));
          case 2 -> headers.add(Header.of(header.name(), "9".repeat(1 + random.nextInt(30))));
          default -> headers.add(header);
        }
      }
      Collections.shuffle(headers, random);

      Entry entry = read(headers);
      assertThat(entry.message().headers()).as("seed %d", seed).containsExactly(OWN);
      assertThat(entry.message().origin().partition().orElseThrow()).isNotNegative();
      assertThat(entry.attempts()).isNotNegative();
      assertThat(entry.reason()).isNotBlank();
    }
  }

  private static Entry read(List<Header> headers) {
    ForeignDeadLetter letter =
        new ForeignDeadLetter(new RawMessage(IN_DLT, null, new byte[1], headers, 2_000, null));
    return letter.entry(letter.message());
  }

  private static List<Header> springOrigin(String prefix, Origin origin) {
    return List.of(
        Header.of(prefix + "topic", origin.source()),
        Header.ofBytes(
            prefix + "partition",
            ByteBuffer.allocate(4).putInt(origin.partition().orElseThrow()).array()),
        Header.ofBytes(
            prefix + "offset",
            ByteBuffer.allocate(8).putLong(origin.offset().orElseThrow()).array()),
        Header.ofBytes(prefix + "timestamp", ByteBuffer.allocate(8).putLong(1_000).array()));
  }

  private static List<Header> decimal(
      String prefix, String a, String valueA, String b, String valueB) {
    return List.of(
        Header.of(prefix + "topic", "payments"),
        Header.of(prefix + "partition", "3"),
        Header.of(prefix + "offset", "1207"),
        Header.of(prefix + a, valueA),
        Header.of(prefix + b, valueB));
  }
}
