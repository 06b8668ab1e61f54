package dev.backstop.spi;

import java.util.Locale;
import java.util.stream.Stream;

/**
 * The spelling of enum constants in SQL, metrics, settings and the CLI, such as {@code in-doubt}.
 */
public final class Labels {
  private Labels() {}

  /** The constant's label. */
  public static String of(Enum<?> constant) {
    return ofName(constant.name());
  }

  /** The label for a constant's name, such as {@code IN_DOUBT}, in any case. */
  public static String ofName(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * The constant with this label.
   *
   * @param what names the type in the error
   * @throws IllegalArgumentException if there is none
   */
  public static <E extends Enum<E>> E parse(Class<E> type, String what, String label) {
    E[] constants = type.getEnumConstants();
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
