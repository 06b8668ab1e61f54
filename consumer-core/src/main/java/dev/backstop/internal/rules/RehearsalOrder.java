package dev.backstop.internal.rules;

import dev.backstop.spi.Rehearsed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Takes one key's dead letters through a rehearsal, in order, over as many transactions as it
 * needs. A transaction ends with each failure, so the next first repeats those that passed, for the
 * sake of their writes. If it cannot, the rest run without those writes, and a failure then proves
 * nothing. Not thread-safe.
 *
 * @param <M> the caller's handle on a dead letter
 */
public final class RehearsalOrder<M> {
  // More would cost each failure of a long key as much as all its passes.
  private static final int MAX_REPEATED = 50;
  private static final int MAX_TRIES = 3;

  private final Deque<M> left;
  private final List<M> written = new ArrayList<>();
  private boolean lacksWrites;
  private int tries;

  /** {@code lacksWrites} says that the key has earlier dead letters, which are not among these. */
  public RehearsalOrder(List<M> letters, boolean lacksWrites) {
    this.left = new ArrayDeque<>(letters);
    this.lacksWrites = lacksWrites;
  }

  /** The one whose result comes next; empty when all have theirs. */
  public Optional<M> next() {
    return Optional.ofNullable(left.peek());
  }

  /** Those that a new transaction must run before the next one. */
  public List<M> toRepeat() {
    if (written.size() > MAX_REPEATED) {
      loseWrites();
    }
    return List.copyOf(written);
  }

  /** No later transaction will have the writes of those that have passed. */
  public void loseWrites() {
    lacksWrites |= !written.isEmpty();
    written.clear();
  }

  /** The handler has passed on the next one, and its writes are in the transaction. */
  public void wrote() {
    written.add(left.element());
  }

  /** The next one met something that may pass, such as a lock. False if it has had its tries. */
  public boolean triesAgain() {
    return ++tries < MAX_TRIES;
  }

  /**
   * The next one has this result. Gives what to record.
   *
   * @param ran whether the result is its handler's, which may depend on earlier writes
   */
  public Rehearsed ended(Rehearsed result, boolean ran) {
    left.remove();
    tries = 0;
    return ran && lacksWrites && result instanceof Rehearsed.Failed
        ? new Rehearsed.Inconclusive(
            result.id(),
            "it failed without the writes of its key's earlier dead letters, which one short transaction could not hold")
        : result;
  }
}
