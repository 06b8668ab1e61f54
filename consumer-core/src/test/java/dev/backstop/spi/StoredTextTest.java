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
}
