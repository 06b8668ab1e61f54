package dev.backstop.examples.demo;

import java.util.Map;

/** A version of the ledger, with the fee that it knows for each currency. */
record Release(String version, Map<String, Integer> fees) {
  /** Nobody thought of yen. */
  static final Release FIRST = new Release("1.0", Map.of("EUR", 25, "USD", 30, "GBP", 20));

  /** Meant as the fix, but the code for yen is JPY. */
  static final Release WRONG_FIX =
      new Release("1.1", Map.of("EUR", 25, "USD", 30, "GBP", 20, "YEN", 40));

  static final Release FIX = new Release("1.2", Map.of("EUR", 25, "USD", 30, "GBP", 20, "JPY", 40));
}
