package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiffLineTest {
  @Test
  void onlyWhatDiffersIsMarkedAndWhatIsFarFromItIsLeftOut() {
    String middle = "'b':2,'c':3,'d':4,'e':5,'f':6,'g':7";

    assertThat(
            DiffLine.between(
                json("{'a':1.00," + middle + "}"), json("{'a':9," + middle + ",'z':0}")))
        .extracting(line -> line.text().replaceAll("[ \"]", ""))
        .containsExactly("{", "-a:1.00", "+a:9", "b:2", "c:3", "…", "f:6", "g:7", "+z:0", "}");
  }

  private static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }
}
