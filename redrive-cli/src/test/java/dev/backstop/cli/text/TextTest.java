package dev.backstop.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  @Test
  void anyTextIsHarmlessAndFitsTheScreen() {
    Random random = new Random(5);
    for (int round = 0; round < 500; round++) {
      List<String> texts = Stream.generate(() -> randomText(random)).limit(4).toList();
      int width = 40 + random.nextInt(120);
      var out = new ByteArrayOutputStream();
      Screen screen = new Screen(out, OptionalInt.of(width), false);

      screen.say(texts.get(0));
      screen.field("Reason", texts.get(1));
      screen.shortField("Example", texts.get(2));
      screen.table(
          new Table<>(texts)
              .number("SIZE", String::length)
              .prose("A", text -> text)
              .text("B", text -> text)
              .optional(1)
              .prose("C", text -> text));
      screen.flush();

      assertThat(out.toString(UTF_8))
          .doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n]]");
      assertThat(out.toString(UTF_8).lines()).allMatch(line -> Text.width(line) <= width);
    }
  }

  @Test
  void wrappingLosesNothingButSpaces() {
    Random random = new Random(6);
    for (int round = 0; round < 500; round++) {
      String text = Text.printable(randomText(random));
      assertThat(String.join("", Text.wrap(text, 28)).replace(" ", ""))
          .isEqualTo(text.replace(" ", ""));
    }
  }

  private static String randomText(Random random) {
    int[] bounds = {0x21, 0xa0, 0x2100, 0x10000, 0x110000};
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(150); i > 0; i--) {
      text.appendCodePoint(
          random.nextInt(8) == 0 ? ' ' : random.nextInt(bounds[random.nextInt(bounds.length)]));
    }
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\uff1d1"})
  void aCellThatLooksLikeAFormulaIsMarkedAsText(String cell) {
    assertThat(Csv.row(List.of(cell, "a;" + cell)))
        .isEqualTo("\"'" + cell + "\",\"a;'" + cell + "\"\r\n");
  }

  @Test
  void aValueInASuggestedCommandStaysOneWord() {
    assertThat(Text.option("--key", "order-7")).isEqualTo("--key order-7");
    assertThat(Text.option("--key", "it's $(x)")).isEqualTo("--key 'it'\\''s $(x)'");
    assertThat(Text.option("--key", "--yes")).isEqualTo("--key='--yes'");
  }
}
