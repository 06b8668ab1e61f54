package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Inbound;
import dev.backstop.spi.Leases;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A lease on messages 1, 2 and 3, of which 2 is a duplicate. A start with a star is behind a dead
 * letter, and a release lists the rows that go with it.
 */
class ParkedOrderTest {
  private record Stored(Inbound.Parked message, Admission admission)
      implements ParkedOrder.Member {}

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all succeed                      | false | true  | DONE DONE    | start 1, pass 2, start 3, release [1, 2, 3]
          a retry holds the rest           | false | true  | PARKED       | start 1, release []
          a lost lease ends the run        | false | true  | ABANDONED    | start 1, release []
          a dead letter lets the rest pass | false | true  | DEAD DONE    | start 1, pass 2, start 3*, release [1, 2, 3]
          so does a skipped one            | false | true  | SKIPPED PARKED | start 1, pass 2, start 3*, release [1, 2]
          unless the key is blocking       | true  | true  | DEAD         | start 1, release [1]
          a paused consumer starts nothing | false | false | DONE         | release []
          """)
  void runsAKeyUntilSomethingHoldsIt(
      String rule, boolean blocking, boolean mayRun, String endings, String expected) {
    List<Stored> messages =
        List.of(
            stored(1, Examples.READY),
            stored(2, new Admission.Duplicate(Examples.CLAIM, false)),
            stored(3, Examples.READY));
    ParkedOrder<Stored> order =
        new ParkedOrder<>(
            new Leases.LeasedKey(Examples.LEASE, List.of(), false, blocking), messages);
    Iterator<Ending> ending = Stream.of(endings.split(" ")).map(Ending::valueOf).iterator();
    List<String> moves = new ArrayList<>();

    ParkedOrder.Move<Stored> move = order.next(mayRun);
    for (; !(move instanceof ParkedOrder.Move.Release<Stored>); move = order.next(mayRun)) {
      if (move instanceof ParkedOrder.Move.Start<Stored> start) {
        moves.add("start " + start.member().message().id() + (start.behindDeadLetter() ? "*" : ""));
        order.ended(start.member(), ending.next());
      } else {
        moves.add("pass " + ((ParkedOrder.Move.PassOver<Stored>) move).member().message().id());
      }
    }
    moves.add("release " + ((ParkedOrder.Move.Release<Stored>) move).outcome().settledIds());

    assertThat(String.join(", ", moves)).isEqualTo(expected);
  }

  private static Stored stored(long id, Admission admission) {
    return new Stored(Examples.retried(id, Inbound.History.NONE), admission);
  }
}
