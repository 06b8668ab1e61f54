package dev.backstop.settings;

import dev.backstop.spi.Internal;
import java.util.List;
import java.util.stream.Collectors;

/** Settings that were refused, all of them at once. */
public final class SettingsException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /**
   * One refused setting.
   *
   * @param key its full key, such as {@code consumers.ledger.concurrency}
   * @param message the cause and the remedy
   */
  public record Problem(String key, String message) {}

  private final transient List<Problem> problems;

  /** Reports these problems, of which there is at least one. */
  @Internal
  public SettingsException(List<Problem> problems) {
    super(
        problems.stream().map(p -> p.key() + ": " + p.message()).collect(Collectors.joining("\n")));
    this.problems = List.copyOf(problems);
  }

  /** What was refused; never empty. */
  public List<Problem> problems() {
    return problems;
  }
}
