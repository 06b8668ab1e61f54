package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.triage.ScanProgress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Shows on standard error how far a long pass over payloads has come. */
final class ScanStatus implements ScanProgress {
  private static final Duration ON_TERMINAL = Duration.ofMillis(250);
  private static final Duration IN_A_LOG = Duration.ofSeconds(5);

  private final ProcessEnvironment host;
  private @Nullable Screen screen;
  private long shownAt = System.nanoTime();

  ScanStatus(ProcessEnvironment host) {
    this.host = host;
  }

  @Override
  public void scanned(long payloads, long matches) {
    show(
        "Read %s, of which %s match"
            .formatted(HumanFormat.count(payloads, "payload"), HumanFormat.number(matches)));
  }

  /** Shows the text, unless something was shown a moment ago. */
  void show(String text) {
    if (System.nanoTime() - shownAt < (host.redraws() ? ON_TERMINAL : IN_A_LOG).toNanos()) {
      return;
    }
    shownAt = System.nanoTime();
    if (screen == null) {
      screen = host.screen(host.err());
    }
    if (host.redraws()) {
      screen.status(text);
    } else {
      screen.line(text);
      screen.flush();
    }
  }

  /** Makes room for other output. */
  void clear() {
    if (screen != null) {
      screen.clearStatus();
      screen.flush();
    }
  }
}
