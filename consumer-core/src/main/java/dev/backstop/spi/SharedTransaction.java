package dev.backstop.spi;

import java.util.List;

/**
 * A transaction in which the handlers of several messages run one after another. It soon gives up
 * waiting for a lock, and refuses SQL whose traces only its end could remove.
 */
public interface SharedTransaction extends OpenTransaction.Owner {
  /**
   * Does between two messages what a commit would: runs the queued writes, what a framework holds
   * back and the deferred checks, and puts settings back. The first message's connection then
   * refuses all work, and {@link #lent} gives another.
   *
   * @param nextRepeatsKey whether the next message has the key of one that has run in it
   * @return false if no other message may follow, so that the transaction is to commit now
   * @throws Exception what the message's commit would have thrown
   */
  boolean endMessage(boolean nextRepeatsKey) throws Exception;

  /** As {@link HandlerTransaction#commitAll}, with the writes that are still queued. */
  List<Result> commitAll(List<Outcome.Done> outcomes) throws Exception;

  /** Whether this failure, or one that the handler caught, was over another transaction's locks. */
  boolean metLockConflict(Throwable failure);
}
