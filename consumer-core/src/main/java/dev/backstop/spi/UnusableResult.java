package dev.backstop.spi;

/**
 * The words for a step whose recorded result the handler cannot use. Triage knows such a failure by
 * them, also in dead letters that were stored long ago, so they must stay as they are.
 */
public final class UnusableResult {
  private static final String PHRASE = "' happened, but its result ";

  private UnusableResult() {}

  /** The reason for the failure, with its remedy. */
  public static String reason(String step, String problem) {
    return "step '"
        + step
        + PHRASE
        + problem
        + "; supply one with redrive-cli resolve --happened --result JSON";
  }

  /** Whether a failure's reason says this of any step. */
  public static boolean isIn(String reason) {
    return reason.contains(PHRASE);
  }

  /** Whether a failure's reason says this of the step. */
  public static boolean isIn(String reason, String step) {
    return reason.contains("step '" + step + PHRASE);
  }
}
