package dev.backstop.postgres.internal.writes;

import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.spi.GroupResult;
import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Runs queued writes for no longer than the messages that wait behind them can bear. */
public final class TimedWrites {
  // With the search for the slow message, its neighbours lose about a second.
  private static final Duration GROUP = Duration.ofMillis(600);
  private static final Duration MEMBER = Duration.ofMillis(150);
  private static final Duration ALL_MEMBERS = Duration.ofMillis(300);

  private TimedWrites() {}

  /**
   * Runs a group's writes. Empty if all have run.
   *
   * @param messages each outcome's statements, by position
   * @param roundTrip what the network adds to a statement, for which no write is to blame
   */
  public static Optional<GroupResult> together(
      Connection connection, List<List<Write>> messages, Duration roundTrip) throws SQLException {
    List<Write> all = messages.stream().flatMap(List::stream).toList();
    return Cutoff.runWithin(GROUP.plus(roundTrip.multipliedBy(2)), connection, all)
        ? Optional.empty()
        : Optional.of(new GroupResult.TooSlow());
  }

  /** Like {@link #together}, but finds out whether one message is slow or there are too many. */
  public static Optional<GroupResult> oneByOne(
      Connection connection, List<List<Write>> messages, Duration roundTrip) throws SQLException {
    long began = System.nanoTime();
    int writes = 0;
    for (int i = 0; i < messages.size(); i++) {
      Duration spent = Duration.ofNanos(System.nanoTime() - began);
      if (writes > 0 && spent.compareTo(ALL_MEMBERS) > 0) {
        return Optional.of(new GroupResult.TooMany(writes, spent));
      }
      List<Write> own = messages.get(i);
      if (!own.isEmpty()
          && !Cutoff.runWithin(MEMBER.plus(roundTrip.multipliedBy(2)), connection, own)) {
        return Optional.of(new GroupResult.SlowMember(i));
      }
      writes += own.size();
    }
    return Optional.empty();
  }

  /** Runs one message's many writes in few round trips. A failure does not name its statement. */
  public static void inBulk(Connection connection, List<Write> writes, Duration limit)
      throws SQLException {
    try {
      if (!Cutoff.runWithin(limit, connection, writes)) {
        throw Writes.tookLongerThan(limit);
      }
    } catch (SQLException e) {
      // A failed batch quotes its arguments, so only the server's own exception is kept.
      throw Objects.requireNonNullElse(SqlErrors.innermost(e), e);
    }
  }
}
