package dev.backstop.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Text for a person. Everything passes through {@link Text#printable}, so callers hand over other
 * people's text as it is. A failed write throws {@link UncheckedIOException}.
 */
public final class Screen {
  private static final int LABEL_WIDTH = 12;
  private static final int MIN_WIDTH = 40;
  private static final int MAX_PROSE_WIDTH = 100;

  private final Writer writer;
  private final int width;
  private final boolean colour;
  private int statusWidth;

  /** A screen that fits {@code columns}, or never breaks a line if that is empty. */
  public Screen(OutputStream out, OptionalInt columns, boolean colour) {
    this.writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    this.width = Math.max(MIN_WIDTH, columns.orElse(Integer.MAX_VALUE));
    this.colour = colour;
  }

  /** A screen that shows nothing. */
  public static Screen none() {
    return new Screen(OutputStream.nullOutputStream(), OptionalInt.empty(), false);
  }

  /** An empty line. */
  public void blank() {
    writeLine("");
  }

  /** Prose, broken into lines. */
  public void say(String text) {
    say(Style.PLAIN, text);
  }

  /** Prose that stands out. */
  public void say(Style style, String text) {
    wrap(text, 0).forEach(line -> writeLine(paint(style, line)));
  }

  /** Prose that is set in by so many columns. */
  public void indented(int columns, String text) {
    wrap(text, columns).forEach(line -> writeLine(" ".repeat(columns) + line));
  }

  /** One line that is never broken. */
  public void line(String text) {
    writeLine(Text.printable(text));
  }

  /** A labelled value. The values of all fields line up. */
  public void field(String label, String value) {
    field(label, Style.PLAIN, value);
  }

  /** A labelled value that stands out. */
  public void field(String label, Style style, String value) {
    String margin = margin(label);
    for (String line : wrap(value, LABEL_WIDTH)) {
      writeLine(margin + paint(style, line));
      margin = margin("");
    }
  }

  /** A labelled value to copy, which is therefore never broken. */
  public void wholeField(String label, String value) {
    line(margin(label) + value);
  }

  /** A labelled value, cut to one line. */
  public void shortField(String label, String value) {
    shortLine(margin(label) + value);
  }

  /** One line, cut to fit. */
  public void shortLine(String text) {
    writeLine(Text.cut(Text.printable(text), Math.min(width, Table.MAX_CELL)));
  }

  /** Text with lines of its own, such as a stack trace, indented and otherwise as it is. */
  public void block(String text) {
    text.lines().forEach(line -> line("  " + line.replace("\t", "  ")));
  }

  /** Like {@link #block}, but spells out tabs and carriage returns, which are data in a payload. */
  public void exactBlock(String text) {
    Stream.of(text.split("\n", -1)).forEach(line -> line("  " + line));
  }

  /** A command to copy, which is therefore never broken. */
  public void command(String command) {
    writeLine("  " + paint(Style.COMMAND, Text.printable(command)));
  }

  /** A {@link #command} that lines up with the fields' values, if it fits there. */
  public void commandUnderField(String command) {
    boolean fits = Text.width(command) + LABEL_WIDTH <= width;
    writeLine((fits ? margin("") : "  ") + paint(Style.COMMAND, Text.printable(command)));
  }

  /** Closes the output with what to run next. */
  public void next(String purpose, String command) {
    blank();
    say(purpose + ":");
    command(command);
  }

  /** A table, fitted to the screen. */
  public void table(Table<?> table) {
    table.render(width, this::paint).forEach(this::writeLine);
  }

  /** A question, with the cursor left after it. */
  public void ask(String question) {
    write(paint(Style.STRONG, Text.printable(question)) + " ");
    flush();
  }

  /** A line that the next output replaces. For terminals only. */
  public void status(String text) {
    clearStatus();
    String line = Text.cut(Text.printable(text), width - 1);
    write(line);
    statusWidth = Text.width(line);
    flush();
  }

  /** Shows what was written. */
  public void flush() {
    try {
      writer.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Removes the {@link #status} line, if there is one. */
  public void clearStatus() {
    if (statusWidth > 0) {
      write("\r" + " ".repeat(statusWidth) + "\r");
      statusWidth = 0;
    }
  }

  private List<String> wrap(String text, int indent) {
    int limit = width == Integer.MAX_VALUE ? width : Math.min(width, MAX_PROSE_WIDTH);
    return Text.wrap(Text.printable(text), limit - indent);
  }

  private static String margin(String label) {
    return "  " + label + " ".repeat(Math.max(1, LABEL_WIDTH - 2 - label.length()));
  }

  private String paint(Style style, String text) {
    return colour && style != Style.PLAIN ? "\033[" + style.code + "m" + text + "\033[0m" : text;
  }

  private void writeLine(String line) {
    clearStatus();
    write(line + "\n");
  }

  private void write(String text) {
    try {
      writer.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
