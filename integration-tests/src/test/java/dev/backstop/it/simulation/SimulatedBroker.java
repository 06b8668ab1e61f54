package dev.backstop.it.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Ordering;
import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** Partitions that are lent to instances, and read again from a checkpoint when they move. */
final class SimulatedBroker {
  static final String PAYMENTS = "payments";
  static final String REFUNDS = "refunds";

  final List<Partition> partitions =
      List.of(new Partition(PAYMENTS, 0), new Partition(PAYMENTS, 1), new Partition(REFUNDS, 0));

  private final List<Sent> all = new ArrayList<>();
  private final RandomGenerator random;
  private final LongSupplier now;

  /** One message on loan. Its holder may take a while to hear that it has lost it. */
  static final class Lent {
    final Sent sent;
    final Partition partition;
    final boolean suspect;
    boolean lost;
    boolean knownLost;

    Lent(Sent sent, Partition partition, boolean suspect) {
      this.sent = sent;
      this.partition = partition;
      this.suspect = suspect;
    }

    void acknowledge() {
      if (!lost) {
        partition.acknowledged.set((int) sent.offset());
      }
    }
  }

  /** A log with one reader at a time. */
  static final class Partition {
    final String topic;
    final int number;
    final List<Sent> log = new ArrayList<>();
    final BitSet acknowledged = new BitSet();
    final BitSet suspects = new BitSet();
    final List<Lent> lent = new ArrayList<>();
    SimulatedInstance owner;
    int position;

    Partition(String topic, int number) {
      this.topic = topic;
      this.number = number;
    }

    boolean finished() {
      return acknowledged.nextClearBit(0) >= log.size();
    }

    List<Lent> fetch(int most) {
      List<Lent> fetched = new ArrayList<>();
      for (; position < log.size() && fetched.size() < most; position++) {
        fetched.add(new Lent(log.get(position), this, suspects.get(position)));
      }
      lent.addAll(fetched);
      return fetched;
    }
  }

  SimulatedBroker(RandomGenerator random, LongSupplier now) {
    this.now = now;
    this.random = random;
  }

  Sent sent(Origin origin) {
    int partition = origin.source().equals(REFUNDS) ? 2 : origin.partition().orElseThrow();
    return partitions.get(partition).log.get((int) origin.offset().orElseThrow());
  }

  List<Sent> all() {
    return all;
  }

  /** Sends a new message, a copy of an earlier one, or another payload under an earlier key. */
  void produce() {
    Partition partition = partitions.get(random.nextInt(partitions.size()));
    Sent earlier =
        partition.log.isEmpty() ? null : partition.log.get(random.nextInt(partition.log.size()));
    String key = "%s-%d-%d".formatted(partition.topic, partition.number, random.nextInt(2));
    int dice = random.nextInt(100);
    if (earlier != null && dice < 12) {
      send(
          partition,
          earlier.key(),
          earlier.id(),
          earlier.payload(),
          earlier.flaw(),
          earlier.charges());
      return;
    }
    Sent.Flaw[] flaws = Sent.Flaw.values();
    String id = earlier != null && dice < 22 ? earlier.id() : "p" + all.size();
    Sent.Flaw flaw = random.nextInt(5) < 2 ? flaws[random.nextInt(flaws.length)] : Sent.Flaw.NONE;
    send(partition, key, id, id + ":" + all.size(), flaw, random.nextInt(3) == 0);
  }

  /** Sends a new message that has this flaw, and takes no step. */
  void produce(Sent.Flaw flaw) {
    Partition partition = partitions.get(random.nextInt(partitions.size()));
    String key = "%s-%d-%d".formatted(partition.topic, partition.number, random.nextInt(2));
    send(partition, key, "p" + all.size(), "p" + all.size(), flaw, false);
  }

  /** Gives the partition to an instance or to nobody, from a checkpoint that may lag. */
  void move(Partition partition, SimulatedInstance to) {
    List<Lent> taken = List.copyOf(partition.lent);
    partition.lent.clear();
    taken.forEach(loan -> loan.lost = true);
    if (partition.owner != null) {
      partition.owner.lose(taken);
    }
    partition.owner = to;
    partition.position = Math.max(0, partition.acknowledged.nextClearBit(0) - random.nextInt(3));
    if (to != null) {
      to.gain();
    }
  }

  /** What a dead instance had not finished may be what killed it. */
  void ownerDied(Partition partition) {
    partition.lent.stream()
        .map(loan -> (int) loan.sent.offset())
        .filter(offset -> !partition.acknowledged.get(offset))
        .forEach(partition.suspects::set);
  }

  private void send(
      Partition partition, String key, String id, String payload, Sent.Flaw flaw, boolean charges) {
    Origin origin = Origin.kafka(partition.topic, partition.number, partition.log.size());
    RawMessage raw =
        new RawMessage(origin, key.getBytes(UTF_8), payload.getBytes(UTF_8), List.of(), 0, null);
    Sent sent =
        new Sent(
            Simulation.HASHES.live(raw, Ordering.KEY),
            key,
            id,
            payload,
            flaw,
            charges,
            now.getAsLong());
    partition.log.add(sent);

    all.add(sent);
    if (partition.owner != null) {
      partition.owner.poll();
    }
  }

  /** The first record with this payload: itself, unless it is a producer's copy. */
  Sent original(Sent sent) {
    return all().stream()
        .filter(copy -> copy.payload().equals(sent.payload()))
        .findFirst()
        .orElseThrow();
  }
}
