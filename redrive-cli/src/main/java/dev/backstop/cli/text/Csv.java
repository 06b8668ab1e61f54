package dev.backstop.cli.text;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rows for a spreadsheet, in which no cell can become a formula. */
public final class Csv {
  /** Also after a semicolon, where many locales start a new cell whatever the quotes say. */
  private static final Pattern FORMULA =
      Pattern.compile("(^|;)(?=[\\h\"]*+[=+@\uff1d\uff0b\uff20\uff0d-])");

  private Csv() {}

  /** One row, with its line break. */
  public static String row(List<String> cells) {
    return cells.stream().map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
  }

  private static String cell(String text) {
    return '"'
        + FORMULA.matcher(Text.printable(text)).replaceAll("$1'").replace("\"", "\"\"")
        + '"';
  }
}
