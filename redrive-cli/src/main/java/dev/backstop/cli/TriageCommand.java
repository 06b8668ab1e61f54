package dev.backstop.cli;

import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Triage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command that works on the store and ends. It describes its result twice, to {@link #screen} and
 * to {@link #json}, and {@code --json} decides which is printed.
 */
abstract class TriageCommand extends Subcommand {
  private static final int POOL_SIZE = 3;

  private @Nullable PostgresStore store;
  private @Nullable OutputStream out;
  private @Nullable Screen screen;
  private @Nullable ScanStatus scanStatus;

  /** Returns the exit code. */
  abstract int run() throws IOException;

  @Override
  public final Integer call() throws IOException {
    try {
      return run();
    } finally {
      if (store != null) {
        store.close();
      }
      screen().clearStatus();
      screen().flush();
      out().flush();
    }
  }

  /** Connects when first asked, so that a mistyped option is reported without the database. */
  final PostgresStore store() {
    if (store == null) {
      store = shared().openStore(POOL_SIZE);
    }
    return store;
  }

  final Triage triage() {
    return store().triage().reportingTo(scanStatus());
  }

  final ScanStatus scanStatus() {
    if (scanStatus == null) {
      scanStatus = new ScanStatus(host());
    }
    return scanStatus;
  }

  final OutputStream out() {
    if (out == null) {
      out = new BufferedOutputStream(host().out(), 1 << 16);
    }
    return out;
  }

  final Screen screen() {
    scanStatus().clear();
    if (screen == null) {
      screen = shared().json() ? screenBesideJson() : host().screen(out());
    }
    return screen;
  }

  /** Where text for a person goes while standard output is JSON. */
  Screen screenBesideJson() {
    return Screen.none();
  }

  final void json(JsonObject object) {
    if (shared().json()) {
      object.writeLine(out());
    }
  }

  /** Says something that must be seen even beside JSON. */
  final void warn(String text) {
    Screen target = shared().json() ? host().screen(host().err()) : screen();
    target.say(Style.CAUTION, text);
    target.flush();
  }

  final void next(String purpose, String... words) {
    screen().next(purpose, command(words));
  }

  /** A command line to suggest, aimed at the same database. */
  final String command(String... words) {
    return Stream.of(Stream.of(Main.NAME), Stream.of(words), shared().words().stream())
        .flatMap(Function.identity())
        .filter(word -> !word.isEmpty())
        .collect(Collectors.joining(" "));
  }

  /** The entries of every consumer, or of the one named. */
  final <T> List<T> onlyConsumer(@Nullable String name, List<T> all, Function<T, String> nameOf) {
    List<T> found =
        all.stream().filter(each -> name == null || name.equals(nameOf.apply(each))).toList();
    if (name != null && found.isEmpty()) {
      throw CommandErrors.notFound(
          "There is no consumer '%s'. Run redrive-cli status to see their names.".formatted(name));
    }
    return found;
  }
}
