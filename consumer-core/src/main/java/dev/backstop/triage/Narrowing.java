package dev.backstop.triage;

import dev.backstop.spi.Internal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * For the store: the messages that it has found to meet a {@link Filter}'s conditions on payloads.
 * The filter of a {@link Tally} or a {@link ParkedTally} carries them, and reads no payload again.
 */
@Internal
public final class Narrowing {
  static final Narrowing NONE = new Narrowing(null, 0, false, false);

  private final long @Nullable [] found;
  private final long notJson;
  private final boolean needsPayloads;
  private final boolean forErasure;

  private Narrowing(
      long @Nullable [] found, long notJson, boolean needsPayloads, boolean forErasure) {
    this.found = found;
    this.notJson = notJson;
    this.needsPayloads = needsPayloads;
    this.forErasure = forErasure;
  }

  /** The filter for only these, which meet its conditions on payloads. */
  public static Filter narrowedTo(Filter filter, long[] found, long notJson) {
    long[] sorted = found.clone();
    Arrays.sort(sorted);
    return filter.with(filter.where(), new Narrowing(sorted, notJson, false, isForErasure(filter)));
  }

  /** Undoes {@link #narrowedTo}. */
  public static Filter widened(Filter filter) {
    return filter.with(
        filter.where(), new Narrowing(null, 0, !filter.where().isEmpty(), isForErasure(filter)));
  }

  /** The filter without its conditions on payloads. */
  public static Filter withoutWhere(Filter filter) {
    Narrowing was = filter.narrowing();
    return filter.with(List.of(), new Narrowing(was.found, was.notJson, false, was.forErasure));
  }

  /** Whether {@link #narrowedTo} applies. */
  public static boolean isNarrowed(Filter filter) {
    return filter.narrowing().found != null;
  }

  /** Whether it has conditions on payloads that have not been applied. */
  public static boolean needsPayloads(Filter filter) {
    return filter.narrowing().needsPayloads;
  }

  /** Whether {@link Filter#forErasure} applies. */
  public static boolean isForErasure(Filter filter) {
    return filter.narrowing().forErasure;
  }

  /** The first ids after this one that the filter allows; empty if it allows any. */
  public static Optional<long[]> idsAfter(Filter filter, long after, int limit) {
    long[] found = filter.narrowing().found;
    if (filter.ids().isPresent()) {
      return Optional.of(
          filter.ids().get().stream()
              .mapToLong(id -> id)
              .filter(id -> id > after && (found == null || Arrays.binarySearch(found, id) >= 0))
              .limit(limit)
              .toArray());
    }
    if (found == null) {
      return Optional.empty();
    }
    int at = Arrays.binarySearch(found, after);
    int from = at >= 0 ? at + 1 : -at - 1;
    return Optional.of(
        Arrays.copyOfRange(found, from, from + Math.min(limit, found.length - from)));
  }

  long notJson() {
    return notJson;
  }

  Narrowing withNewCondition() {
    return new Narrowing(found, notJson, true, forErasure);
  }

  Narrowing forErasure() {
    return new Narrowing(found, notJson, needsPayloads, true);
  }
}
