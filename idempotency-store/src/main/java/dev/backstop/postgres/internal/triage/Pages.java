package dev.backstop.postgres.internal.triage;

import dev.backstop.triage.Page;
import dev.backstop.triage.Triage;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/** Checks the size of a page, and cuts one. */
final class Pages {
  private Pages() {}

  static int size(int limit) {
    if (limit < 1 || limit > Triage.MAX_PAGE) {
      throw TriageErrors.invalid(
          "a page holds from 1 to %d entries, not %d", Triage.MAX_PAGE, limit);
    }
    return limit;
  }

  /** Cuts a page from rows that were read with a limit of one more. */
  static <T> Page<T> cut(List<T> rows, int limit, ToLongFunction<T> id) {
    return rows.size() <= limit
        ? new Page<>(List.copyOf(rows), OptionalLong.empty())
        : new Page<>(
            List.copyOf(rows.subList(0, limit)),
            OptionalLong.of(id.applyAsLong(rows.get(limit - 1))));
  }
}
