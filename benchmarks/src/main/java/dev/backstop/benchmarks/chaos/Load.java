package dev.backstop.benchmarks.chaos;

import dev.backstop.benchmarks.chaos.Event.Charge;
import dev.backstop.benchmarks.chaos.Event.Poison;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Sends about 100 events a second, in rounds.
 *
 * <p>A round has one event for each of its keys, and is sent again until the broker has
 * acknowledged all of it. So no send's outcome stays unknown: each event is at the broker, its
 * first copy comes before the next event of its key, and a send that only seemed to fail is one
 * more duplicate.
 */
final class Load {
  private static final int ROUND = 10;
  private static final Duration PERIOD = Duration.ofMillis(100);
  private static final int ACTIVE_KEYS = 24;
  private static final int REFUND_KEYS = 2;
  // Keys retire, since one with a dead letter never takes the live path again.
  private static final int EVENTS_PER_KEY = 30;
  // These keys begin with a run of dead letters, which their later events race a redrive for.
  private static final int BROKEN_KEYS = 2;
  private static final int BROKEN_EVENTS = 12;
  // The middle and the end of this slot's keys need a fix. Only the middle can be overtaken.
  private static final int UNFIXED_SLOT = REFUND_KEYS;
  private static final int UNFIXED_EVENTS = 6;
  private static final List<Charge> HANG_UPS =
      List.of(Charge.UNANSWERED, Charge.FOUND_AT_ONCE, Charge.FOUND_LATER, Charge.DROPPED);
  private static final int NEAR_MILLIS = 4_000;
  private static final int FAR_MILLIS = 45_000;
  private static final int RECENT = 200;
  private static final List<Poison> POISONS =
      List.of(Poison.PERMANENT, Poison.UNDECODABLE, Poison.ALWAYS_FAILS);

  private final Channel channel;
  private final Random random;
  private final List<Integer> slots =
      new ArrayList<>(IntStream.range(0, ACTIVE_KEYS).boxed().toList());
  private final int[] sentInSlot = new int[ACTIVE_KEYS];
  private final List<Event> sent = new ArrayList<>();
  private long duplicates;
  private volatile boolean defersBriefly;

  Load(Channel channel, Random random) {
    this.channel = channel;
    this.random = random;
  }

  void run(Span span) throws Exception {
    while (!span.isOver()) {
      Span period = new Span(PERIOD);
      List<Event> round = nextRound(span);
      Await.until("the broker to take a round of events", () -> channel.send(round));
      period.awaitEnd();
    }
  }

  /**
   * A reprocess waits for every deferred key, so it cannot end while long deferrals keep coming.
   */
  void deferBriefly(boolean briefly) {
    defersBriefly = briefly;
  }

  List<Event> sent() {
    return sent;
  }

  long duplicates() {
    return duplicates;
  }

  private List<Event> nextRound(Span span) {
    List<Event> round = new ArrayList<>();
    if (!sent.isEmpty() && random.nextBoolean()) {
      // An old one finds out whether the inbox still remembers it.
      int reach = random.nextBoolean() ? Math.min(RECENT, sent.size()) : sent.size();
      round.add(sent.get(sent.size() - 1 - random.nextInt(reach)));
      duplicates++;
    }
    Collections.shuffle(slots, random);
    for (int slot : slots.subList(0, ROUND - round.size())) {
      int number = sentInSlot[slot]++;
      String key = "k" + slot + "-" + number / EVENTS_PER_KEY;
      Poison poison = poisonAt(slot, number % EVENTS_PER_KEY);
      Event event = draw(sent.size(), key, slot < REFUND_KEYS, poison, span);
      sent.add(event);
      round.add(event);
    }
    return round;
  }

  private Poison poisonAt(int slot, int placeInKey) {
    int half = EVENTS_PER_KEY / 2;
    if (slot >= ACTIVE_KEYS - BROKEN_KEYS && placeInKey < BROKEN_EVENTS) {
      return Poison.UNTIL_REDRIVEN;
    } else if (slot == UNFIXED_SLOT && placeInKey % half >= half - UNFIXED_EVENTS) {
      return Poison.UNTIL_FIXED;
    }
    return percent(0.6) ? POISONS.get(random.nextInt(POISONS.size())) : Poison.NONE;
  }

  private Event draw(long id, String key, boolean refund, Poison poison, Span span) {
    Charge charge = Charge.NONE;
    if (poison == Poison.NONE && percent(5)) {
      charge = percent(12) ? HANG_UPS.get(random.nextInt(HANG_UPS.size())) : Charge.ANSWERED;
    } else if (poison == Poison.UNTIL_FIXED && percent(10)) {
      charge = Charge.ANSWERED; // its rehearsal comes to a call that has not been made
    }
    boolean publishes = percent(20);
    return new Event(
        id,
        key,
        poison,
        charge,
        // A refund must be stored before the wrong release can take it.
        percent(refund ? 20 : 2) ? random.nextInt(1, 3) : 0,
        // Slow handlers let faults land in the middle of an attempt.
        percent(10) ? random.nextInt(20, 200) : 0,
        percent(25),
        publishes,
        refund,
        percent(1) ? later(span, defersBriefly ? NEAR_MILLIS : FAR_MILLIS) : 0,
        publishes && percent(25) ? later(span, FAR_MILLIS) : 0);
  }

  /**
   * Some times are far enough off to be still ahead after an outage, but none drags the run out.
   * This process shares its clock with the database, unlike a member whose clock is wrong.
   */
  private long later(Span span, int mostMillis) {
    long ahead = Math.min(mostMillis, random.nextInt(500, percent(30) ? FAR_MILLIS : NEAR_MILLIS));
    return System.currentTimeMillis() + Math.min(ahead, span.left().toMillis() + NEAR_MILLIS);
  }

  private boolean percent(double share) {
    return random.nextDouble(100) < share;
  }
}
