package dev.backstop.cli.console;

import io.javalin.http.Context;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The reader's place in a long list. A list can only be read forwards, so the address carries where
 * the earlier pages began.
 *
 * @param parameter the name of the cursor in the address
 * @param cursor where this page begins; zero for the first
 */
record Paging(String parameter, long cursor, List<Long> earlier) {
  static final int SIZE = 50;

  private static final String EARLIER = "from";
  private static final int MAX_EARLIER = 100;

  static Paging of(Context request, String parameter) {
    String earlier = RequestValues.optional(request.queryParam(EARLIER));
    return new Paging(
        parameter,
        RequestValues.cursor(request, parameter),
        earlier == null
            ? List.of()
            : Stream.of(earlier.split("-", -1))
                .map(text -> RequestValues.number(EARLIER, text))
                .toList());
  }

  boolean first() {
    return cursor == 0;
  }

  /** The page before this one, which needs {@link #earlier} not to be empty. */
  Selection previous(Selection selection) {
    int last = earlier.size() - 1;
    return at(selection, earlier.get(last), earlier.subList(0, last).stream());
  }

  Selection next(Selection selection, long next) {
    return at(
        selection,
        next,
        Stream.concat(earlier.stream(), Stream.of(cursor))
            .skip(Math.max(0, earlier.size() + 1 - MAX_EARLIER)));
  }

  private Selection at(Selection selection, long start, Stream<Long> before) {
    return selection
        .with(parameter, start == 0 ? null : Long.toString(start))
        .with(EARLIER, before.map(String::valueOf).collect(Collectors.joining("-")));
  }
}
