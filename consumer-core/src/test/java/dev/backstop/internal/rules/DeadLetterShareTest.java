package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadLetterShareTest {
  /** Each step is a count, {@code +} for done or {@code x} for dead, and the second. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a few dead letters prove nothing        | 0.5  | 49x0                 | false
          half of a hundred is enough at a start  | 0.5  | 50x0                 | true
          one group of dead letters among many    | 0.5  | 7000+0 3000x1        | false
          successes that commit late take it back | 0.5  | 60x0 140+0           | false
          old successes do not hide a bad hour    | 0.5  | 9000+0 100x3600      | true
          a slow consumer is judged by a hundred  | 0.5  | 25x0 50+600 25x1200  | true
          old dead letters are forgotten          | 0.5  | 49x0 60+100 40x200   | false
          a small share needs ten dead letters    | 0.01 | 100+0 9x0            | false
          a small share is reached by ten         | 0.01 | 100+0 10x0           | true
          every message                           | 1.0  | 100x0                | true
          """)
  void theShareIsOfRecentMessages(String name, double max, String steps, boolean reached) {
    DeadLetterShare share = new DeadLetterShare(max);

    Matcher step = Pattern.compile("(\\d+)([+x])(\\d+)").matcher(steps);
    while (step.find()) {
      for (int i = 0; i < Integer.parseInt(step.group(1)); i++) {
        share.count(step.group(2).equals("x"), Long.parseLong(step.group(3)));
      }
    }

    assertThat(share.reached()).isEqualTo(reached);
  }
}
