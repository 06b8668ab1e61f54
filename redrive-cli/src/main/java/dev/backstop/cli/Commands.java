package dev.backstop.cli;

import java.util.LinkedHashMap;
import java.util.Map;

/** Every command by its name, in the order of the help. */
final class Commands {
  static final Map<String, Class<?>> ALL = new LinkedHashMap<>();

  private Commands() {}
}
