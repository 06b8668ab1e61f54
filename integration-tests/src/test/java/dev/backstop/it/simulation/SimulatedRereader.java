package dev.backstop.it.simulation;

import dev.backstop.Origin;
import dev.backstop.spi.Partition;
import dev.backstop.spi.Rereader;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Reads the simulated broker again, a few records at a time. The group's offsets may lag. */
record SimulatedRereader(SimulatedInstance instance) implements Rereader {
  @Override
  public List<Range> ranges(Instant since, Instant until) {
    throw new UnsupportedOperationException("a simulated order comes with its range");
  }

  @Override
  public Map<Partition, Long> beginnings(Set<Partition> partitions) {
    return offsets(partition -> 0);
  }

  @Override
  public Map<Partition, Long> ends(Set<Partition> partitions) {
    instance.world.replays.keepTrafficUp();
    return offsets(partition -> partition.log.size());
  }

  @Override
  public Map<Partition, Long> checkpoints() {
    Simulation world = instance.world;
    return offsets(
        partition ->
            Math.max(
                0,
                partition.acknowledged.nextClearBit(0)
                    - (world.calm ? 0 : world.random.nextInt(5) / 3)));
  }

  @Override
  public Stretch read(Partition partition, long from, long to) {
    instance.carrier.pass();
    long next = Math.min(to, from + 1 + instance.world.random.nextInt(6));
    return new Stretch(
        LongStream.range(from, next)
            .mapToObj(
                offset ->
                    instance
                        .world
                        .broker
                        .sent(Origin.kafka(partition.topic(), partition.number(), offset))
                        .live()
                        .message())
            .toList(),
        next);
  }

  @Override
  public void close() {}

  private Map<Partition, Long> offsets(ToLongFunction<SimulatedBroker.Partition> offset) {
    instance.carrier.pass();
    Map<Partition, Long> offsets = new LinkedHashMap<>();
    instance.world.broker.partitions.forEach(
        each -> offsets.put(new Partition(each.topic, each.number), offset.applyAsLong(each)));
    return offsets;
  }
}
