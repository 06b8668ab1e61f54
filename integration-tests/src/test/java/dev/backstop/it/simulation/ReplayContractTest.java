package dev.backstop.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs histories of replays on PostgreSQL. */
@Tag("lengthy")
class ReplayContractTest {
  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("contract.seeds", 5));
  }

  /**
   * The model must give the same history. That of automatic redrives does not, since it has no
   * canary, so there PostgreSQL is held to the promises alone.
   */
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void postgresKeepsThePromisesAsTheModelDoes(long seed) throws SQLException {
    Plot plot = Plot.ofReplays(seed);
    if (plot.heals()) {
      try (PostgresSharedStore postgres = new PostgresSharedStore()) {
        assertThat(new Simulation(seed, plot, postgres, line -> {}).run()).isPositive();
      }
    } else {
      StoreContractTest.compare(seed, plot);
    }
  }
}
