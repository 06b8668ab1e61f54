package dev.backstop.internal.policy;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks cause chains, which may be cyclic. */
public final class Causes {
  private static final int MAX_DEPTH = 32;

  private Causes() {}

  /** The failure and its causes, outermost first. */
  public static List<Throwable> chain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable link = failure;
        link != null && chain.size() < MAX_DEPTH && seen.add(link);
        link = causeOf(link)) {
      chain.add(link);
    }
    return chain;
  }

  /** The outermost link of this type. */
  public static <E extends Throwable> Optional<E> find(Throwable failure, Class<E> type) {
    return chain(failure).stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** The innermost SQL failure that has a SQLSTATE. */
  public static Optional<SQLException> sqlFailure(Throwable failure) {
    return chain(failure).stream()
        .filter(link -> link instanceof SQLException sql && sql.getSQLState() != null)
        .map(SQLException.class::cast)
        .reduce((outer, inner) -> inner);
  }

  /** One link's stack trace, innermost call first; empty if the link will not give it. */
  public static StackTraceElement[] frames(Throwable link) {
    try {
      return Stream.of(link.getStackTrace())
          .filter(Objects::nonNull)
          .toArray(StackTraceElement[]::new);
    } catch (RuntimeException e) {
      return new StackTraceElement[0];
    }
  }

  private static @Nullable Throwable causeOf(Throwable link) {
    try {
      return link.getCause();
    } catch (RuntimeException e) {
      return null;
    }
  }
}
