package dev.backstop.it.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Shows that the histories of replays would notice: they run with one line changed, in the real
 * code or in what stands for the store and the threads.
 */
@Tag("lengthy")
class BrokenReplayTest {
  private static final String CORE = "consumer-core/src/main/java/dev/backstop/internal/";
  private static final String MODEL = "integration-tests/src/test/java/dev/backstop/it/simulation/";

  @TempDir Path directory;

  @ParameterizedTest(name = "{0}: {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rules/ReprocessRules | Hashes.reprocessed(firstHash, message.reprocessId()) | message.originHash() | once more
          rules/ReprocessRules | first.standing() != Standing.DONE | false | only what is done
          rules/ReprocessRules | Ready(claim, first.hash(), | Ready(claim, claim.hash(), | same keys
          rules/ReprocessRules | row.atMillis() >= sinceMillis | false | ends on the newest
          replay/ReprocessRun  | if (!isAnyTakenAhead()) { | if (true) { | ends on the newest
          replay/ReprocessRun  | taken.moved(), taken.records() | taken.moved(), taken.records().stream().sorted(java.util.Comparator.comparing(each -> -each.origin().offset().orElseThrow())).toList() | in key order
          replay/ReprocessRun  | replays.reprocesses().holdIntake(replay.id(), LONGEST_HOLD); | ; | reprocess ends
          replay/ReprocessRun  | !found.stream().allMatch(Standing.PENDING::equals) | found.contains(Standing.DONE) | [a-z ]+
          SimulatedCarrier     | known.term() != replay.term() | false | [a-z ]+
          ModelLeases          | order.publishes() | true | publishes as ordered
          rules/Trace          | >= checkpoint | > checkpoint | only the lost are missing
          rules/Trace          | : Standing.MISSING; | : Standing.PENDING; | the lost are missing
          rules/Trace          | new Trace(row.standing(), hash, | new Trace(Standing.DONE, hash, | done is done
          replay/ReconciliationRun | replays.account(id, moved, | replays.account(id, cursor, | the counts add up
          rules/RehearsalOrder | ran && lacksWrites | false | sees earlier writes
          rules/RehearsalOrder | new ArrayDeque<>(letters); | new ArrayDeque<>(); letters.forEach(left::push); | rehearsed in order
          ModelRehearsals      | item.letter().needsFix = false | { item.letter().needsFix = false; item.letter().acceptedRisks.addAll(item.letter().risks); } | changes nothing else
          ModelAutoRedrives    | !tried.contains(letter) | true | no loop
          ModelAutoRedrives    | letter.redrives < MAX_RETRIES | true | bounded retries
          ModelAutoRedrives    | store.isSafe(item.letter()) && store.isRead | store.isRead | only safe ones
          SimulatedInstance    | world.replays.healer.rehearseUntried(this); | ; | heals in order
          SimulatedHealer      | chargedUnder.contains(intent.inboxHash()) | true | only found settles
          ModelStepsInDoubt    | entry.happened = true | store.steps.remove(entry) | G9
          """)
  void theSimulationCatchesBrokenLogic(String name, String sound, String broken, String promise)
      throws Exception {
    String file = (name.contains("/") ? CORE : MODEL) + name + ".java";
    try (URLClassLoader loader = ChangedSource.load(file, sound, broken, directory)) {
      Method inject =
          loader.loadClass(ReplaySimulationTest.class.getName()).getMethod("inject", long.class);

      assertThatThrownBy(() -> inject.invoke(null, 300_000))
          .cause()
          .hasMessageMatching("(?s)" + promise + ": .* bin/simulate --replays --seed \\d+");
    }
  }
}
