package dev.backstop.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the rules through many seeded histories. {@code bin/simulate} sets the properties. */
public class SimulationTest {
  @Test
  void noHistoryBreaksAGuarantee() {
    Long seed = Long.getLong("simulation.seed");
    long wanted = seed == null ? Long.getLong("simulation.faults", 10_000) : 1;
    long faults =
        seed == null
            ? inject(wanted)
            : new Simulation(
                    seed, Plot.PLAIN, new ModelStore(), line -> System.out.println(line.get()))
                .run();
    System.out.printf("The simulation injected %,d faults, and found no violation.%n", faults);
    assertThat(faults).isGreaterThanOrEqualTo(wanted);
  }

  @Test
  void aSeedGivesTheSameHistoryEachTime() {
    assertThat(history(7, Plot.PLAIN, new ModelStore()))
        .isEqualTo(history(7, Plot.PLAIN, new ModelStore()))
        .isNotEqualTo(history(8, Plot.PLAIN, new ModelStore()));
  }

  /** Runs one seed after another, until this many faults have been injected. */
  public static long inject(long wanted) {
    long faults = 0;
    for (long seed = 1; faults < wanted; seed++) {
      faults += new Simulation(seed, Plot.PLAIN, new ModelStore(), line -> {}).run();
    }
    return faults;
  }

  static List<String> history(long seed, Plot plot, SharedStore store) {
    List<String> lines = new ArrayList<>();
    new Simulation(seed, plot, store, line -> lines.add(line.get())).run();
    return lines;
  }
}
