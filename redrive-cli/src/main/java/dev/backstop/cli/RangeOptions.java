package dev.backstop.cli;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whose Kafka records a replay reads again, and from when. */
final class RangeOptions {
  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 1,
      required = true,
      description = "Whose topics to read.")
  private @Nullable String consumer;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      order = 2,
      required = true,
      description = "From records of this time: 2h, 2026-12-25 or ISO-8601.")
  private @Nullable String since;

  String consumer() {
    return requireNonNull(consumer);
  }

  Instant since() {
    return OptionValues.recordTime("--since", requireNonNull(since));
  }

  String sinceAsTyped() {
    return "--since " + since;
  }
}
