package dev.backstop.triage;

import java.util.Locale;
import java.util.stream.Stream;

/** The spelling of enum constants in SQL, metrics and the CLI. */
final class Labels {
  private Labels() {}

  static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static <E extends Enum<E>> E parse(E[] constants, String what, String label) {
    for (E constant : constants) {
      if (of(constant).equals(label)) {
        return constant;
      }
    }
    throw new IllegalArgumentException(
        "unknown %s '%s'; use one of %s"
            .formatted(what, label, Stream.of(constants).map(Labels::of).toList()));
  }
}
