package dev.backstop.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Header;
import dev.backstop.OutgoingMessage;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqsEncodingTest {
  private static final OutgoingMessage PLAIN = OutgoingMessage.of("x");

  @Test
  void objectsToBodiesThatSqsRefuses() {
    assertThat(objection(OutgoingMessage.tombstone())).contains("tombstone");
    assertThat(objection(OutgoingMessage.of(""))).contains("empty");
    assertThat(objection(OutgoingMessage.of("a\0"))).contains("UTF-8");
    assertThat(objection(OutgoingMessage.of("\uFFFF"))).contains("UTF-8");
    assertThat(objection(OutgoingMessage.of(new byte[] {-1}))).contains("UTF-8");
    assertThat(objection(OutgoingMessage.of("\t\r\n é 😀"))).isEmpty();
  }

  @Test
  void countsAttributesTowardTheSize() {
    OutgoingMessage full = OutgoingMessage.of("x".repeat(1_024));
    assertThat(objection(full)).isEmpty();
    assertThat(objection(full.withHeader("a", "b"))).contains("1032 bytes", "takes 1024");
  }

  @Test
  void objectsToHeadersThatCannotBeAttributes() {
    List<Header> ten = IntStream.range(0, 10).mapToObj(i -> Header.of("h." + i, "v")).toList();
    assertThat(objection(PLAIN.withHeaders(ten))).isEmpty();
    assertThat(objection(PLAIN.withHeaders(ten).withHeader("more", "v"))).contains("11 headers");
    assertThat(objection(PLAIN.withHeader("a", "1").withHeader("a", "2"))).contains("repeated");
    assertThat(objection(PLAIN.withHeader("a", ""))).contains("empty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a b", "é", ".a", "a.", "a..b", "AWS.trace", "amazon.x"})
  void objectsToANameThatSqsRefuses(String name) {
    assertThat(objection(PLAIN.withHeader(name, "v"))).contains("no SQS attribute name");
  }

  @Test
  void everyKeyGetsAValidGroupOfItsOwn() {
    Random random = new Random(1);
    Map<String, String> keyByGroup = new HashMap<>();
    for (int i = 0; i < 5_000; i++) {
      byte[] key = new byte[random.nextBoolean() ? random.nextInt(3) : random.nextInt(200)];
      random.nextBytes(key);
      String group = SqsEncoding.fifoId(key);
      String hex = HexFormat.of().formatHex(key);

      assertThat(group).matches("[!-~]{1,128}");
      assertThat(keyByGroup.computeIfAbsent(group, unused -> hex)).isEqualTo(hex);
    }
    assertThat(SqsEncoding.fifoId("account-7".getBytes(UTF_8))).isEqualTo("account-7");
  }

  private static String objection(OutgoingMessage message) {
    return SqsEncoding.objection(message, 1_024).orElse("");
  }
}
