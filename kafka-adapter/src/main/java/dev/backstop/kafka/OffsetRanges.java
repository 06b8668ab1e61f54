package dev.backstop.kafka;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An immutable set of offsets, and its text as the metadata of an offset commit. */
final class OffsetRanges {
  static final OffsetRanges NONE = new OffsetRanges(List.of());

  private static final String PREFIX = "backstop-suspect:";
  private static final Pattern RANGE = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

  /** From {@code start} up to but excluding {@code end}. */
  record Range(long start, long end) {
    @Override
    public String toString() {
      return start + "-" + end;
    }
  }

  /** Ascending, none empty, and no two touching. */
  private final List<Range> ranges;

  private OffsetRanges(List<Range> ranges) {
    this.ranges = ranges;
  }

  /** The union of ranges that may be empty, overlap and come in any order. */
  static OffsetRanges of(List<Range> any) {
    List<Range> sorted = new ArrayList<>(any);
    sorted.removeIf(range -> range.start >= range.end);
    sorted.sort(Comparator.comparingLong(Range::start));
    List<Range> merged = new ArrayList<>();
    for (Range range : sorted) {
      int last = merged.size() - 1;
      if (last >= 0 && range.start <= merged.get(last).end) {
        Range previous = merged.get(last);
        merged.set(last, new Range(previous.start, Math.max(previous.end, range.end)));
      } else {
        merged.add(range);
      }
    }
    return new OffsetRanges(merged);
  }

  /** Reads {@link #toMetadata()}. What another client wrote names no offsets. */
  static OffsetRanges fromMetadata(String metadata) {
    if (!metadata.startsWith(PREFIX)) {
      return NONE;
    }
    List<Range> ranges = new ArrayList<>();
    for (String part : metadata.substring(PREFIX.length()).split(",")) {
      Matcher range = RANGE.matcher(part);
      if (!range.matches()) {
        return NONE;
      }
      ranges.add(new Range(Long.parseLong(range.group(1)), Long.parseLong(range.group(2))));
    }
    return of(ranges);
  }

  String toMetadata() {
    return isEmpty()
        ? ""
        : ranges.stream().map(Range::toString).collect(Collectors.joining(",", PREFIX, ""));
  }

  List<Range> ranges() {
    return ranges;
  }

  boolean isEmpty() {
    return ranges.isEmpty();
  }

  boolean contains(long offset) {
    for (int i = 0; i < ranges.size() && ranges.get(i).start <= offset; i++) {
      if (offset < ranges.get(i).end) {
        return true;
      }
    }
    return false;
  }

  /** The part from {@code start} up to but excluding {@code end}. */
  OffsetRanges within(long start, long end) {
    return of(
        ranges.stream()
            .map(range -> new Range(Math.max(range.start, start), Math.min(range.end, end)))
            .toList());
  }

  /** The smallest superset with at most {@code count} ranges: only the widest gaps stay. */
  OffsetRanges coarsened(int count) {
    if (ranges.size() <= count) {
      return this;
    }
    List<Range> gaps = new ArrayList<>();
    for (int i = 1; i < ranges.size(); i++) {
      gaps.add(new Range(/* start= */ ranges.get(i - 1).end, /* end= */ ranges.get(i).start));
    }
    gaps.sort(Comparator.comparingLong(gap -> gap.start - gap.end));
    List<Range> filled = new ArrayList<>(ranges);
    filled.addAll(gaps.subList(count - 1, gaps.size()));
    return of(filled);
  }
}
