package dev.backstop.spi;

import java.util.List;
import java.util.Set;

/** The at-most-once steps that dead letters have in doubt, for a consumer that can look them up. */
public interface StepsInDoubt {
  /**
   * Takes some that have these names, and are due to be looked up. Each is due again later, the
   * longer it has been in doubt.
   */
  List<Step> take(Set<String> names);

  /** Records that it happened, in the audit trail too. False if it is no longer in doubt. */
  boolean record(Step step, byte[] result);

  /** A step, with its dead letter as a redrive would read it, but under no lease. */
  record Step(Inbound.Redriven message, Journal.Intent intent) {}
}
