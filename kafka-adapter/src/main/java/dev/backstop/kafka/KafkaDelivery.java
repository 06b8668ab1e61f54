package dev.backstop.kafka;

import dev.backstop.spi.Delivery;
import dev.backstop.spi.RawMessage;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A record on loan. Ending the loan is one store; the poll thread finds it on its next turn. */
final class KafkaDelivery implements Delivery {
  static final int OUT = 0;
  static final int ACKNOWLEDGED = 1;
  static final int RELEASED = 2;

  private static final int NO_EPOCH = -1;
  private static final AtomicIntegerFieldUpdater<KafkaDelivery> STATE =
      AtomicIntegerFieldUpdater.newUpdater(KafkaDelivery.class, "state");

  private final PartitionProgress partition;
  private final RawMessage message;
  private final long offset;
  private final int leaderEpoch;
  private final boolean suspect;
  private volatile int state;

  KafkaDelivery(
      PartitionProgress partition, ConsumerRecord<byte[], byte[]> record, boolean suspect) {
    this.partition = partition;
    this.message = RecordConverter.toMessage(record);
    this.offset = record.offset();
    this.leaderEpoch = record.leaderEpoch().orElse(NO_EPOCH);
    this.suspect = suspect;
  }

  @Override
  public RawMessage message() {
    return message;
  }

  @Override
  public boolean suspect() {
    return suspect;
  }

  @Override
  public boolean revoked() {
    return partition.revoked();
  }

  @Override
  public void acknowledge() {
    STATE.lazySet(this, ACKNOWLEDGED);
  }

  @Override
  public void release() {
    STATE.lazySet(this, RELEASED);
  }

  int state() {
    return state;
  }

  long offset() {
    return offset;
  }

  Optional<Integer> leaderEpoch() {
    return leaderEpoch == NO_EPOCH ? Optional.empty() : Optional.of(leaderEpoch);
  }
}
