package dev.backstop.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.spi.Delivery;
import dev.backstop.spi.RawMessage;
import org.jspecify.annotations.Nullable;

/** A message from its receipt until SQS has it back or has deleted it. */
final class HeldMessage implements Delivery {
  enum State {
    OUT,
    ACKNOWLEDGED,
    RELEASED
  }

  /**
   * One receipt of the message, and its times by {@link System#nanoTime()}.
   *
   * @param requestedAt when the receive call began, from which SQS counts its 12 hours
   */
  record Receipt(String handle, long requestedAt) {}

  private final HeldMessages heldMessages;
  private final RawMessage message;
  private final boolean suspect;

  /** The FIFO group, or null. */
  final @Nullable String group;

  // Guarded by the lock of HeldMessages; the receipt may be read without it.
  volatile Receipt receipt;
  State state = State.OUT;
  long extendAt;
  boolean extendable = true;

  HeldMessage(HeldMessages heldMessages, RawMessage message, boolean suspect, Receipt receipt) {
    this.heldMessages = heldMessages;
    this.message = message;
    this.suspect = suspect;
    this.receipt = receipt;
    byte[] key = message.key();
    this.group = key == null ? null : new String(key, UTF_8);
  }

  @Override
  public RawMessage message() {
    return message;
  }

  @Override
  public boolean suspect() {
    return suspect;
  }

  /** SQS never says that a message has gone to someone else; the inbox settles such twins. */
  @Override
  public boolean revoked() {
    return false;
  }

  @Override
  public void acknowledge() {
    heldMessages.end(this, State.ACKNOWLEDGED);
  }

  @Override
  public void release() {
    heldMessages.end(this, State.RELEASED);
  }
}
