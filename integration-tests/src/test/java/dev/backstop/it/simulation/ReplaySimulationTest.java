package dev.backstop.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs replays through many seeded histories. {@code bin/simulate} sets the properties. */
public class ReplaySimulationTest {
  @Test
  void noHistoryBreaksAPromise() {
    Long seed = Long.getLong("simulation.seed");
    long wanted = seed == null ? Long.getLong("simulation.faults", 10_000) : 1;
    long faults = seed == null ? inject(wanted) : run(seed, line -> System.out.println(line.get()));
    System.out.printf(
        "The simulation of replays injected %,d faults, and found no violation.%n", faults);
    assertThat(faults).isGreaterThanOrEqualTo(wanted);
  }

  @ParameterizedTest
  @EnumSource(names = "PLAIN", mode = EnumSource.Mode.EXCLUDE)
  void aSeedGivesTheSameHistoryEachTime(Plot plot) {
    assertThat(SimulationTest.history(7, plot, new ModelStore()))
        .isEqualTo(SimulationTest.history(7, plot, new ModelStore()));
  }

  /** Runs one seed after another, until this many faults have been injected. */
  public static long inject(long wanted) {
    long faults = 0;
    for (long seed = 1; faults < wanted; seed++) {
      faults += run(seed, line -> {});
    }
    return faults;
  }

  private static long run(long seed, Consumer<Supplier<String>> log) {
    return new Simulation(seed, Plot.ofReplays(seed), new ModelStore(), log).run();
  }
}
