package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Rehearsed;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a failure in a key's rehearsal proves something. */
class RehearsalOrderTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # earlier ones left out, passed before it, their writes lost, its handler ran, repeated, result
          false,  0, false, true,   0, Failed
          false,  0, true,  true,   0, Failed
          false,  2, false, true,   2, Failed
          false, 50, false, true,  50, Failed
          false, 51, false, true,   0, Inconclusive
          false,  2, true,  true,   0, Inconclusive
          false,  2, true,  false,  0, Failed
          true,   0, false, true,   0, Inconclusive
          """)
  void aFailureCountsOnlyWithAllEarlierWrites(
      boolean leftOut, int passed, boolean lost, boolean ran, int repeated, String expected) {
    List<Integer> letters = IntStream.rangeClosed(0, passed).boxed().toList();
    RehearsalOrder<Integer> order = new RehearsalOrder<>(letters, leftOut);
    for (int i = 0; i < passed; i++) {
      order.wrote();
      order.ended(new Rehearsed.Passed(i), true);
    }
    if (lost) {
      order.loseWrites();
    }

    assertThat(order.next()).contains(passed);
    assertThat(order.toRepeat()).isEqualTo(letters.subList(0, repeated));
    assertThat(
            order
                .ended(new Rehearsed.Failed(passed, "cause", "summary"), ran)
                .getClass()
                .getSimpleName())
        .isEqualTo(expected);
    assertThat(order.next()).isEmpty();
  }

  @Test
  void eachDeadLetterHasThreeTries() {
    RehearsalOrder<Integer> order = new RehearsalOrder<>(List.of(0, 1), false);

    assertThat(List.of(order.triesAgain(), order.triesAgain(), order.triesAgain()))
        .containsExactly(true, true, false);
    order.ended(new Rehearsed.Inconclusive(0, "it met a lock"), true);
    assertThat(order.triesAgain()).isTrue();
  }
}
