package dev.backstop.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class StoredTextTest {
  @Test
  void anyTextComesOutBoundedAndSurvivesUtf8() {
    SplittableRandom random = new SplittableRandom(7);
    String alphabet = "a\0\n😀é";
    for (int round = 0; round < 5_000; round++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(30), 0, alphabet.length())
          .forEach(i -> text.append(alphabet.charAt(i)));
      int limit = random.nextInt(1, 20);

      String stored = StoredText.of(text.toString(), limit);

      assertThat(stored)
          .doesNotContain("\0")
          .hasSizeLessThanOrEqualTo(limit + 6)
          .isEqualTo(new String(stored.getBytes(UTF_8), UTF_8));
    }
  }

  @Test
  void aLineHasAStandInForEachUnprintableCharacter() {
    for (int c :
        new int[] {
          0, '\t', '\n', '\r', 0x1b, 0x7f, 0x9b, 0x200b, 0x2028, 0x2029, 0x202e, 0xd800, 0xe000,
          0xffff, 0xe0041
        }) {
      assertThat(StoredText.line("a" + Character.toString(c) + "b", 3, '?')).isEqualTo("a?b");
    }
    assertThat(StoredText.line("é 日本 😀", 20, '?')).isEqualTo("é 日本 😀");
  }

  @Test
  void aLineIsCutOnlyWhenTooLongAndNeverWithinACharacter() {
    assertThat(StoredText.line("", 1, '?')).isEmpty();
    assertThat(StoredText.line("abcd", 4, '?')).isEqualTo("abcd");
    assertThat(StoredText.line("ab😀", 4, '?')).isEqualTo("ab😀");
    assertThat(StoredText.line("abcde", 4, '?')).isEqualTo("abc…");
    assertThat(StoredText.line("ab😀c", 4, '?')).isEqualTo("ab…");
    assertThat(StoredText.line("a😀😀", 4, '?')).isEqualTo("a😀…");
    assertThat(StoredText.line("😀", 1, '?')).isEqualTo("…");
  }
}
