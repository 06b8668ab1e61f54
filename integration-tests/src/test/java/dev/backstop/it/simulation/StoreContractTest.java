package dev.backstop.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the model to PostgreSQL. The same history runs on each, and every answer to a commit or a
 * lease, and the stored messages after each change, must be the same.
 */
class StoreContractTest {
  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("contract.seeds", 4));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theModelAnswersAsPostgresDoes(long seed) throws SQLException {
    compare(seed, Plot.PLAIN);
  }

  static void compare(long seed, Plot plot) throws SQLException {
    List<String> model = SimulationTest.history(seed, plot, new ModelStore());
    Iterator<String> expected = model.iterator();
    Deque<String> recent = new ArrayDeque<>();

    try (PostgresSharedStore postgres = new PostgresSharedStore()) {
      new Simulation(
              seed,
              plot,
              postgres,
              line -> {
                assertThat(line.get()).as("after %s", recent).isEqualTo(expected.next());
                recent.add(line.get());
                if (recent.size() > 3) {
                  recent.remove();
                }
              })
          .run();
    }

    assertThat(expected).isExhausted();
  }
}
