package dev.backstop.internal.effects;

import dev.backstop.spi.Labels;

/** How a call ended, as the {@code result} tag of {@code backstop.dependency.calls}. */
enum CallOutcome {
  SUCCESS,
  /** It failed as transient, or our credentials were refused. */
  FAILURE,
  TIMEOUT,
  /** It failed in a way that says nothing about the dependency's health. */
  ERROR,
  BREAKER_OPEN,
  BULKHEAD_FULL,
  RATE_LIMITED;

  String label() {
    return Labels.of(this);
  }
}
