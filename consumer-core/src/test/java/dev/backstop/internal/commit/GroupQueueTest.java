package dev.backstop.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** How the time that writes have taken shapes the next groups. */
class GroupQueueTest {
  private final NanoClock clock = () -> 0;
  private final GroupQueue queue = new GroupQueue(new TurnTaking(clock), clock);

  @Test
  void slowStatementsGetSmallGroupsThatAlternateWithLargeOnesOfTheRest() throws Exception {
    add(1_500, i -> "slow");
    assertThat(commit(20)).isEqualTo(1_000);
    add(2_000, i -> "quick");

    assertThat(List.of(commit(20), commit(0), commit(20), commit(0)))
        .containsExactly(10, 1_000, 10, 1_000);
    assertThat(queue.pace.slowed()).isTrue();
  }

  @Test
  void groupsGrowBackWithinAFewOnceTheStatementIsQuickAgain() throws Exception {
    add(3_000, i -> "was slow");
    commit(100);

    assertThat(List.of(commit(0), commit(0), commit(0), commit(0)))
        .containsExactly(2, 16, 128, 1_000);
  }

  @Test
  void slowSqlThatDiffersForEachMessageGetsSmallGroupsToo() throws Exception {
    add(2_000, i -> "slow " + i);
    commit(20);

    assertThat(commit(20)).isBetween(1, 10);
  }

  /** Takes a group, and gives its size. */
  private int commit(int millisPerWrite) throws InterruptedException {
    List<Pending> group = queue.take(false);
    queue.pace.measured(
        group, group.size(), Duration.ofMillis((long) millisPerWrite * group.size()));
    return group.size();
  }

  private void add(int count, IntFunction<String> sql) {
    for (int i = 0; i < count; i++) {
      queue.add(new Writing(List.of(new Write(sql.apply(i), List.of()))));
    }
  }

  private record Writing(List<Write> writes) implements Pending {
    @Override
    public Outcome outcome() {
      throw new AssertionError("a queue does not ask");
    }

    @Override
    public void committed(Result result) {}
  }
}
