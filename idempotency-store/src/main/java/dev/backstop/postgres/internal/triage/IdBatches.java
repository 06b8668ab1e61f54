package dev.backstop.postgres.internal.triage;

import dev.backstop.triage.Filter;
import dev.backstop.triage.Narrowing;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/**
 * The ids that a filter was narrowed to, in ascending batches that are boxed only when asked for.
 */
final class IdBatches extends AbstractList<List<Long>> {
  private final long[] ids;
  private final int batchSize;

  private IdBatches(long[] ids, int batchSize) {
    this.ids = ids;
    this.batchSize = batchSize;
  }

  static List<List<Long>> of(Filter narrowed, int batchSize) {
    return new IdBatches(
        Narrowing.idsAfter(narrowed, 0, Integer.MAX_VALUE).orElseThrow(), batchSize);
  }

  @Override
  public List<Long> get(int index) {
    int from = index * batchSize;
    return Arrays.stream(ids, from, Math.min(ids.length, from + batchSize)).boxed().toList();
  }

  @Override
  public int size() {
    return (ids.length + batchSize - 1) / batchSize;
  }
}
