package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.triage.Depth;
import dev.backstop.triage.Verdict;
import java.util.List;

/** The dead-letter gauges in Prometheus's text format, named as the consumers name them. */
final class DepthMetrics {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private DepthMetrics() {}

  static byte[] of(List<Depth> depths) {
    StringBuilder out = new StringBuilder();
    out.append("# HELP backstop_dead_letters Dead letters, by verdict.\n");
    out.append("# TYPE backstop_dead_letters gauge\n");
    for (Depth depth : depths) {
      for (Verdict verdict : Verdict.values()) {
        out.append(
            "backstop_dead_letters{consumer=\"%s\",verdict=\"%s\"} %s\n"
                .formatted(label(depth), verdict.label(), depth.verdicts().of(verdict)));
      }
    }
    out.append(
        "# HELP backstop_dead_letters_age_seconds How long ago the oldest dead letter failed.\n");
    out.append("# TYPE backstop_dead_letters_age_seconds gauge\n");
    for (Depth depth : depths) {
      out.append(
          "backstop_dead_letters_age_seconds{consumer=\"%s\"} %s\n"
              .formatted(label(depth), depth.oldest().toMillis() / 1000.0));
    }
    return out.toString().getBytes(UTF_8);
  }

  private static String label(Depth depth) {
    return depth.consumer().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
