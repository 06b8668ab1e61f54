package dev.backstop.cli.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Aligned columns. On a narrow screen the optional ones go, and then prose is cut. */
public final class Table<T> {
  static final int MAX_CELL = 200;
  private static final int GAP = 2;
  private static final int READABLE_PROSE = 24;
  private static final int MIN_PROSE = 8;

  private final List<T> rows;
  private final List<Column> columns = new ArrayList<>();

  /** A table with these rows and no columns yet. */
  public Table(List<T> rows) {
    this.rows = rows;
  }

  /** Adds a column that is shown whole. */
  public Table<T> text(String title, Function<T, String> value) {
    columns.add(new Column(title, rows.stream().map(value)));
    return this;
  }

  /** Adds a column that is aligned on the right. */
  public Table<T> right(String title, Function<T, String> value) {
    text(title, value).last().right = true;
    return this;
  }

  /** Adds a column of counts. */
  public Table<T> number(String title, ToLongFunction<T> value) {
    return right(title, row -> HumanFormat.number(value.applyAsLong(row)));
  }

  /** Adds a column that may be cut. */
  public Table<T> prose(String title, Function<T, String> value) {
    text(title, value).last().prose = true;
    return this;
  }

  /** Lets the last column go when space is short, those with the highest rank first. */
  public Table<T> optional(int rank) {
    last().rank = rank;
    return this;
  }

  /** Colours the cells of the last column. */
  public Table<T> styled(Function<T, Style> style) {
    last().styles = rows.stream().map(style).toList();
    return this;
  }

  private Column last() {
    return columns.get(columns.size() - 1);
  }

  List<String> render(int width, BiFunction<Style, String, String> paint) {
    List<Column> shown = fit(width);
    List<String> lines = new ArrayList<>();
    for (int row = 0; row <= rows.size(); row++) {
      StringBuilder line = new StringBuilder();
      for (Column column : shown) {
        String cell = Text.cut(column.cells.get(row), column.width);
        String padding = " ".repeat(column.width - Text.width(cell));
        String painted = paint.apply(column.style(row), cell);
        line.append(column.right ? padding + painted : painted + padding).append(" ".repeat(GAP));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  private List<Column> fit(int width) {
    List<Column> shown = new ArrayList<>(columns);
    List<Column> optional =
        columns.stream()
            .filter(c -> c.rank > 0)
            .sorted(Comparator.comparingInt(c -> -c.rank))
            .toList();
    for (Column column : optional) {
      if (widthOf(shown, READABLE_PROSE) > width) {
        shown.remove(column);
      }
    }
    int prose = MAX_CELL;
    while (prose > MIN_PROSE && widthOf(shown, prose) > width) {
      prose--;
    }
    for (Column column : shown) {
      column.width = column.widthWith(prose);
    }
    return shown;
  }

  private static int widthOf(List<Column> columns, int prose) {
    return columns.stream().mapToInt(column -> column.widthWith(prose) + GAP).sum() - GAP;
  }

  private static final class Column {
    /** The title, then one for each row. */
    final List<String> cells;

    List<Style> styles = List.of();
    int width;
    int rank;
    boolean right;
    boolean prose;

    Column(String title, Stream<String> values) {
      cells =
          Stream.concat(Stream.of(title), values)
              .map(cell -> Text.cut(Text.printable(cell), MAX_CELL))
              .toList();
      width = cells.stream().mapToInt(Text::width).max().orElseThrow();
    }

    int widthWith(int proseLimit) {
      return prose ? Math.min(width, proseLimit) : width;
    }

    Style style(int row) {
      if (row == 0) {
        return Style.STRONG;
      }
      return styles.isEmpty() ? Style.PLAIN : styles.get(row - 1);
    }
  }
}
