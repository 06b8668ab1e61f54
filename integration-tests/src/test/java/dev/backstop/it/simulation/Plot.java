package dev.backstop.it.simulation;

/** What a history has besides messages, faults and an operator who redrives. */
enum Plot {
  /** Nothing. */
  PLAIN,
  /** The operator also rehearses, reconciles and reprocesses. */
  REPLAYS,
  /** Failovers lose commits, and the operator reconciles and repairs. */
  FAILOVER,
  /**
   * The versions alternate and redrive for themselves. The operator comes long after the faults.
   */
  HEALING,
  /** The old version fails every message, and is replaced. There is no operator. */
  BAD_DEPLOY;

  private static final Plot[] BY_SEED = {REPLAYS, FAILOVER, REPLAYS, HEALING, BAD_DEPLOY};

  /** That of a history of replays. */
  static Plot ofReplays(long seed) {
    return BY_SEED[Math.floorMod(seed, BY_SEED.length)];
  }

  boolean heals() {
    return this == HEALING || this == BAD_DEPLOY;
  }
}
