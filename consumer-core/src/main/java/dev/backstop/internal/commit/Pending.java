package dev.backstop.internal.commit;

import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Write;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An outcome on its way to the store. It ends with one call of one of its last two methods. */
public interface Pending {
  /** An outcome that is fixed, claims nothing and has no writes. */
  static Pending of(Outcome outcome, Consumer<Result> committed) {
    return new Pending() {
      @Override
      public Outcome outcome() {
        return outcome;
      }

      @Override
      public void committed(Result result) {
        committed.accept(result);
      }
    };
  }

  /** Asked before each try, since an outage in between may excuse a failure. */
  Outcome outcome();

  /** Whether its outcome would change if the store turned out to have been down. */
  default boolean outageWouldExcuse() {
    return false;
  }

  /** The inbox row that it may claim, whichever outcome it gives. */
  default @Nullable UUID inboxHash() {
    return null;
  }

  /** The handler's writes that commit with it. */
  default List<Write> writes() {
    return List.of();
  }

  /** The store has answered. */
  void committed(Result result);

  /** Its writes failed with no other message in the transaction. */
  default void refused(RuntimeException failure) {
    throw new IllegalStateException("an outcome without a handler's writes was refused", failure);
  }
}
