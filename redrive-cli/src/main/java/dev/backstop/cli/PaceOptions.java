package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.RedriveOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How fast a redrive or a reprocess goes. */
final class PaceOptions {
  @Option(
      names = "--rate",
      paramLabel = "N/s",
      order = 10,
      description = "Start at most this many a second for each consumer.")
  private @Nullable String rate;

  @Option(
      names = "--canary",
      paramLabel = "N",
      order = 11,
      description = "How many go first. Default: 10.")
  private @Nullable Long canary;

  RedriveOptions applyTo(RedriveOptions options) {
    RedriveOptions paced = rate == null ? options : options.rate(OptionValues.rate(rate));
    return canary == null ? paced : paced.canary((int) Math.min(canary, Integer.MAX_VALUE));
  }

  /** Clauses for a plan of so many messages, each after a comma. */
  String describe(long messages) {
    int first = applyTo(RedriveOptions.defaults()).canary();
    return (first > 0 && first < messages
            ? ", a canary of " + HumanFormat.number(first) + " first"
            : "")
        + (rate == null ? "" : ", at most " + (rate.contains("/") ? rate : rate + "/s"));
  }

  /** The options as they would be typed again. */
  String words() {
    return ((rate == null ? "" : "--rate " + rate) + (canary == null ? "" : " --canary " + canary))
        .strip();
  }
}
