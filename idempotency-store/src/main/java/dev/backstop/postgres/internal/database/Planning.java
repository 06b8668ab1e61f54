package dev.backstop.postgres.internal.database;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How PostgreSQL is to plan a statement. A {@code -- plan:} line under the statement's name chooses
 * one; without it, the statement is a {@link #LOOKUP}.
 */
public enum Planning {
  /**
   * Finds its rows through an index, by a plan that is made once. The tables swing between empty
   * and huge, and a plan cached while one was empty would scan it for as long as the connection
   * lives.
   */
  LOOKUP(
      Map.of(
          "enable_seqscan", "off",
          "enable_bitmapscan", "off",
          "enable_hashjoin", "off",
          "enable_mergejoin", "off",
          "jit", "off",
          "plan_cache_mode", "force_generic_plan")),

  /** Reads all rows that match. It is planned for its arguments, which drops unset conditions. */
  SCAN(Map.of("jit", "off", "plan_cache_mode", "force_custom_plan")),

  /**
   * Reads the first rows that match, in the order of an index. Statistics lag behind a flood of
   * dead letters, and the planner would sort them all meanwhile.
   */
  PAGE(
      Map.of(
          "enable_sort", "off",
          "enable_incremental_sort", "off",
          "jit", "off",
          "plan_cache_mode", "force_custom_plan")),

  /** Has no plan that could go wrong, so it spends nothing on settings. */
  ANY(Map.of());

  @SuppressWarnings("ImmutableEnumChecker") // from Map.of
  private final Map<String, String> settings;

  Planning(Map<String, String> settings) {
    this.settings = settings;
  }

  /**
   * The statement that undoes the settings of {@code before} and makes these, for a transaction.
   */
  public String replacing(Planning before) {
    Map<String, String> values = new TreeMap<>();
    before.settings.forEach((name, value) -> values.put(name, "null"));
    settings.forEach((name, value) -> values.put(name, "'" + value + "'"));
    return values.entrySet().stream()
        .map(setting -> "set_config('" + setting.getKey() + "', " + setting.getValue() + ", true)")
        .collect(Collectors.joining(", ", "select ", ""));
  }
}
