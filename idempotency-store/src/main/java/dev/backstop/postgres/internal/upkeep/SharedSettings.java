package dev.backstop.postgres.internal.upkeep;

import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.spi.Labels;
import dev.backstop.spi.Registration;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The settings that all instances of a consumer must share, because they decide what becomes of
 * each other's stored messages.
 *
 * @param sources every topic or queue that is or was read
 * @param unordered whether messages of a key may be passing each other unrecorded
 */
record SharedSettings(
    Ordering ordering,
    WhenOvertaken whenOvertaken,
    Duration retention,
    Duration replayWindow,
    int maxRedrives,
    Set<String> sources,
    boolean unordered) {
  static SharedSettings of(Registration instance) {
    return new SharedSettings(
        instance.ordering(),
        instance.whenOvertaken(),
        instance.retention(),
        instance.replayWindow(),
        instance.maxRedrives(),
        instance.sources(),
        instance.ordering() == Ordering.NONE);
  }

  static SharedSettings read(ResultSet row) throws SQLException {
    return new SharedSettings(
        Labels.parse(Ordering.class, "ordering", row.getString("ordering")),
        Labels.parse(WhenOvertaken.class, "whenOvertaken", row.getString("when_overtaken")),
        Duration.ofMillis(row.getLong("retention")),
        Duration.ofMillis(row.getLong("replay_window")),
        row.getInt("max_redrives"),
        Set.copyOf(Arrays.asList((String[]) row.getArray("sources").getArray())),
        row.getBoolean("unordered"));
  }

  /** What is to be in force in place of these settings, given those of the instances that count. */
  SharedSettings agreedAmong(List<SharedSettings> instances) {
    return instances.stream()
        .reduce(SharedSettings::cautious)
        .map(agreed -> agreed.alsoReading(sources))
        .orElse(this);
  }

  SqlCall bindTo(SqlCall call) {
    return call.bind("ordering", Labels.of(ordering))
        .bind("whenOvertaken", Labels.of(whenOvertaken))
        .bind("retention", retention.toMillis())
        .bind("replayWindow", replayWindow.toMillis())
        .bind("maxRedrives", maxRedrives)
        .bindTexts("sources", sources)
        .bind("unordered", unordered);
  }

  /** Of each setting, the value that holds more back, forgets less or replays less. */
  private SharedSettings cautious(SharedSettings other) {
    return new SharedSettings(
            Collections.max(List.of(ordering, other.ordering)),
            whenOvertaken == other.whenOvertaken ? whenOvertaken : WhenOvertaken.UNSAFE,
            Collections.max(List.of(retention, other.retention)),
            Collections.min(List.of(replayWindow, other.replayWindow)),
            Math.min(maxRedrives, other.maxRedrives),
            sources,
            unordered || other.unordered)
        .alsoReading(other.sources);
  }

  private SharedSettings alsoReading(Set<String> more) {
    Set<String> all = new HashSet<>(sources);
    all.addAll(more);
    return new SharedSettings(
        ordering, whenOvertaken, retention, replayWindow, maxRedrives, all, unordered);
  }
}
