package dev.backstop.internal.effects;

import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Limits how many of a consumer's handler threads may be calling one dependency, so that a
 * dependency that hangs cannot stop the messages that do not need it.
 */
final class HandlerShare {
  private final int size;
  private final Bulkhead whole;
  // Weak, so that a key's part goes when the dependency forgets the key.
  private final Map<Protections, Bulkhead> byKey = new WeakHashMap<>();

  /** Three quarters of the consumer's handler threads. */
  HandlerShare(int concurrency) {
    this.size = Math.max(1, concurrency - Math.max(1, concurrency / 4));
    this.whole = new Bulkhead(size);
  }

  int size() {
    return size;
  }

  /** Where a call without a key needs a place. */
  List<Bulkhead> unkeyed() {
    return List.of(whole);
  }

  /** Where a key's call needs a place, in order. One key leaves half of the share to the others. */
  synchronized List<Bulkhead> of(Protections key) {
    return List.of(byKey.computeIfAbsent(key, k -> new Bulkhead(Math.max(1, size / 2))), whole);
  }
}
