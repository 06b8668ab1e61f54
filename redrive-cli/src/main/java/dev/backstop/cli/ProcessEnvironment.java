package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.Screen;
import java.io.Console;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the process is given by the outside world, so that tests can stand in for it.
 *
 * @param terminal whether a person is at both {@code in} and {@code out}
 */
record ProcessEnvironment(
    InputStream in,
    OutputStream out,
    OutputStream err,
    Map<String, String> environment,
    boolean terminal) {

  static ProcessEnvironment system() {
    return new ProcessEnvironment(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        System.getenv(),
        isTerminal(System.console()));
  }

  /** A variable of the environment, unless it is unset or empty. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  /** The file that a variable names. */
  Optional<Path> path(String name) {
    try {
      return variable(name).map(Path::of);
    } catch (InvalidPathException e) {
      throw CommandErrors.invalid(
          name + " has characters that this locale cannot pass on. Set LC_ALL=C.UTF-8.");
    }
  }

  /** Whether a line can be drawn again in place. */
  boolean redraws() {
    return terminal && !"dumb".equals(environment.get("TERM"));
  }

  boolean colour() {
    return redraws() && variable("NO_COLOR").isEmpty();
  }

  Screen screen(OutputStream target) {
    return new Screen(target, columns(), colour());
  }

  /** How many columns to fit; empty for a file or a pipe. May start a process. */
  private OptionalInt columns() {
    Optional<String> columns = variable("COLUMNS").filter(value -> value.matches("[1-9]\\d{0,4}"));
    if (columns.isPresent()) {
      return OptionalInt.of(Integer.parseInt(columns.get()));
    }
    return terminal ? OptionalInt.of(askTerminalForColumns()) : OptionalInt.empty();
  }

  private static int askTerminalForColumns() {
    try {
      Process stty = new ProcessBuilder("stty", "size").redirectInput(new File("/dev/tty")).start();
      Matcher size =
          Pattern.compile("\\d+ ([1-9]\\d{0,4})\\s*")
              .matcher(new String(stty.getInputStream().readAllBytes(), UTF_8));
      return size.matches() ? Integer.parseInt(size.group(1)) : 80;
    } catch (IOException e) {
      return 80;
    }
  }

  /** JDK 22 to 24 have a console even when there is no terminal. */
  private static boolean isTerminal(@Nullable Console console) {
    try {
      return console != null
          && Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException beforeJdk22) {
      return true;
    }
  }
}
