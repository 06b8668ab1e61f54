package dev.backstop.cli;

import dev.backstop.triage.Redrive;
import dev.backstop.triage.Triage;
import org.jspecify.annotations.Nullable;

/** Chooses between proving a fix and vouching for it, for commands and pages alike. */
public final class FixAdvice {
  /** In place of the remedy that names {@code mark-fixed}. */
  static final String REHEARSE = "deploy a fix and 'rehearse' its cause, or 'edit' its payload";

  private FixAdvice() {}

  /** Whether the consumer's live instances could rehearse now. */
  public static boolean canRehearse(Triage triage, @Nullable String consumer) {
    return consumer != null && triage.possibleReplays(consumer).contains(Redrive.Kind.REHEARSAL);
  }
}
