package dev.backstop.spi;

import java.util.List;

/** The own transaction of a message or a batch, which commits with its claims. */
public interface HandlerTransaction extends OpenTransaction.Owner {
  /**
   * Runs the remaining writes, claims and commits; commits nothing unless the result is {@link
   * Result#RECORDED}.
   *
   * @throws Exception if the transaction had failed, even if the handler swallowed that
   */
  Result commit(Outcome.Done done) throws Exception;

  /**
   * Like {@link #commit}, for the messages of a batch and the writes that remain. Commits nothing
   * unless every result is {@link Result#RECORDED}. No two outcomes may claim one inbox hash.
   *
   * @return a result for each outcome, by position
   */
  List<Result> commitAll(List<Outcome.Done> outcomes, List<Write> writes) throws Exception;
}
