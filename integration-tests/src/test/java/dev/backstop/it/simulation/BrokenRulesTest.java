package dev.backstop.it.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the simulation would notice: it runs against the rules with one line changed. */
@Tag("lengthy")
class BrokenRulesTest {
  private static final String RULES = "consumer-core/src/main/java/dev/backstop/internal/rules/";

  @TempDir Path directory;

  @ParameterizedTest(name = "{0}: {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LiveOrder     | lane.parkThrough = lane.members.size();      | ;                            | G3
          ParkedOrder   | stopped = !over                              | stopped = false              | G3
          Blame         | && !storeWasDown                             | && true                      | G6
          CrashSuspects | STRIKES_OF_A_KILLER = 3                      | STRIKES_OF_A_KILLER = 1      | G[17]
          RedriveSafety | && !redriven.safe()                          | && false                     | G[0-9]+
          BatchEndings  | return ofKey.subList(0, ahead);              | return ofKey;                | G[0-9]+
          BatchEndings  | if (lost.isEmpty()) {                        | if (true) {                  | G[0-9]+
          BatchEndings  | if (started < handled.size()) {              | if (false) {                 | G[0-9]+
          LiveOrder     | i < followers;                               | i <= followers && lane.admitted > 1; | G[13]
          RetryRules    | spent >= policy.maxAttempts()                | spent > policy.maxAttempts() | G5
          IdentityRules | accepted = Hashes.acceptedConflict(claim) | accepted = Claim.byOrigin(new UUID(0, message.originHash().hashCode())) | G[29]
          """)
  void theSimulationCatchesABrokenRule(String rule, String sound, String broken, String guarantee)
      throws Exception {
    try (URLClassLoader loader =
        ChangedSource.load(RULES + rule + ".java", sound, broken, directory)) {
      Method inject =
          loader.loadClass(SimulationTest.class.getName()).getMethod("inject", long.class);
      assertThatThrownBy(() -> inject.invoke(null, 200_000))
          .cause()
          .hasMessageMatching("(?s)" + guarantee + ": .* bin/simulate --seed \\d+");
    }
  }
}
