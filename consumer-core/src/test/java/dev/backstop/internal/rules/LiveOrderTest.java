package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Claim;
import dev.backstop.spi.Inbound;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row is a history of one key. {@code +1} joins message 1 to the lane, {@code ?1} admits it,
 * {@code !1} admits it and finds the key held, {@code x1} revokes it, and {@code 1:DONE} ends its
 * turn. Message 8 is a duplicate, 9 could not be decoded in time, and 7 is a copy of 1.
 */
class LiveOrderTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one at a time                          | +1 +2 ?1 ?2                         | start 1
          nothing before admission               | +1 +2 ?1 1:DONE                     | start 1, ack 1
          the next follows a success             | +1 +2 ?1 ?2 1:DONE                  | start 1, ack 1, start 2
          the rest park behind a retry           | +1 +2 +3 ?1 ?2 ?3 1:PARKED 2:PARKED | start 1, ack 1, park [2, 3], ack 2, ack 3
          and behind a dead letter               | +1 +2 ?1 ?2 1:DEAD                  | start 1, ack 1, park [2]
          and behind a twin's dead letter        | +1 +2 ?1 ?2 1:DUPLICATE_OF_DEAD     | start 1, ack 1, park [2]
          also if admitted from an older snapshot | +1 ?1 +2 1:PARKED ?2               | start 1, ack 1, park [2]
          a later one trusts its own admission   | +1 ?1 1:PARKED +2 ?2                | start 1, ack 1, start 2
          a held key parks                       | +1 !1                               | park [1]
          an undecoded message parks             | +9 ?9                               | park [9]
          a duplicate has no turn                | +8 +2 ?8 ?2                         | duplicate 8, start 2
          a duplicate is not parked              | +1 +2 +8 ?1 ?2 ?8 1:DEAD 2:PARKED   | start 1, ack 1, park [2], ack 2, duplicate 8
          a resend right behind has no turn      | +1 +7 ?1 ?7 1:DONE                  | start 1, ack 1, duplicate 7
          revoked messages go back               | +1 +2 ?1 ?2 x2 1:ABANDONED          | start 1, release 1, release 2
          none parks ahead of a revoked one      | +1 +2 +3 +4 ?1 ?2 ?3 ?4 x3 1:PARKED | start 1, ack 1, park [2]
          """)
  void keepsTheBrokersOrder(String rule, String history, String expected) {
    LiveOrder<Queued> order = new LiveOrder<>();
    Map<Integer, Queued> messages = new HashMap<>();
    List<LiveOrder.Move<Queued>> moves = new ArrayList<>();
    for (String event : history.split(" +", -1)) {
      Queued message =
          messages.computeIfAbsent(Integer.valueOf(event.replaceAll("\\D", "")), Queued::new);
      switch (event.charAt(0)) {
        case '+' -> order.join(List.of(message));
        case '?' -> order.admitted(List.of(message), Set.of(), moves);
        case '!' -> order.admitted(List.of(message), Set.of(message.message().keyHash()), moves);
        case 'x' -> message.revoked = true;
        default -> order.ended(message, Ending.valueOf(event.substring(2)), moves);
      }
    }

    assertThat(moves.stream().map(LiveOrderTest::describe).collect(Collectors.joining(", ")))
        .isEqualTo(expected);
  }

  private static String describe(LiveOrder.Move<Queued> move) {
    if (move instanceof LiveOrder.Move.Start<Queued> start) {
      return "start " + start.member().number;
    } else if (move instanceof LiveOrder.Move.Acknowledge<Queued> ack) {
      return (ack.asDuplicate() ? "duplicate " : "ack ") + ack.member().number;
    } else if (move instanceof LiveOrder.Move.Park<Queued> park) {
      return "park "
          + park.outcome().messages().stream()
              .map(live -> live.message().origin().offset().orElseThrow())
              .toList();
    }
    return "release " + ((LiveOrder.Move.Release<Queued>) move).member().number;
  }

  private static final class Queued implements LiveOrder.Member {
    final int number;
    boolean revoked;

    Queued(int number) {
      this.number = number;
    }

    @Override
    public Inbound.Live message() {
      return Examples.live(number);
    }

    @Override
    public Admission admission() {
      Claim claim = Examples.claim("p" + (number == 7 ? 1 : number), 10);
      return switch (number) {
        case 8 -> new Admission.Duplicate(claim, false);
        case 9 -> Admission.UNDECODED;
        default -> new Admission.Ready(claim, claim.hash(), true);
      };
    }

    @Override
    public boolean abandoned() {
      return revoked;
    }
  }
}
