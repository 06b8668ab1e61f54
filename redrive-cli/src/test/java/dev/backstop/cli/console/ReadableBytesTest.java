package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReadableBytesTest {
  @Test
  void indentedJsonKeepsEveryDigitAndRepeatedName() {
    assertThat(of("{\"a\":1.10,\"a\":12345678901234567890123e-2}").text().lines())
        .containsExactly("{", "  \"a\": 1.10,", "  \"a\": 12345678901234567890123e-2", "}");
  }

  @Test
  void brokenJsonIsShownAsItIs() {
    for (String text : List.of("{\"a\":", "{} trailing", "", "[".repeat(5000))) {
      assertThat(of(text)).isEqualTo(new ReadableBytes("text", text, false));
    }
  }

  @Test
  void bytesThatAreNotTextBecomeHex() {
    byte[] bytes = {'A', (byte) 0xff, 0};

    assertThat(ReadableBytes.of(bytes).text()).matches("0000  41 ff 00 +A\\.\\.\n");
    assertThat(ReadableBytes.inline(bytes)).isEqualTo("base64:Qf8A");
  }

  @Test
  void aHugePayloadIsCutAndSaysSo() {
    ReadableBytes rendition = of("x".repeat(5_000_000));

    assertThat(rendition.cut()).isTrue();
    assertThat(rendition.text()).hasSizeLessThan(101_000);
  }

  private static ReadableBytes of(String text) {
    return ReadableBytes.of(text.getBytes(UTF_8));
  }
}
