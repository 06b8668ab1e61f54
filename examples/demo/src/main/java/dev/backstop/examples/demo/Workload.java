package dev.backstop.examples.demo;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Makes up a day of payments as JSON, the same each time. */
final class Workload {
  private static final int PAYMENTS = 20_000;
  private static final int ACCOUNTS = 2_000;

  private Workload() {}

  static List<String> generate() {
    SplittableRandom random = new SplittableRandom(1);
    List<String> lines = new ArrayList<>();
    for (int n = 1; n <= PAYMENTS; n++) {
      boolean yen = n % 160 == 0;
      boolean unlucky = n == PAYMENTS / 2 + 1;
      // Most who pay in yen pay once. The others' later payments overtake their dead letters.
      String account =
          unlucky || (yen && n % 1_600 != 0) ? "guest-" + n : "acct-" + random.nextInt(ACCOUNTS);
      String card =
          unlucky ? CardProvider.UNLUCKY_CARD : n % 200 == 3 || n % 2_400 == 160 ? "visa" : null;
      String line =
          "{\"id\":\"pay-%d\",\"account\":\"%s\",\"cents\":%d,\"currency\":\"%s\"%s}"
              .formatted(
                  n,
                  account,
                  random.nextInt(100, 50_000),
                  yen ? "JPY" : "EUR",
                  card == null ? "" : ",\"card\":\"" + card + "\"");
      lines.add(line);
      if (n % 50 == 0) {
        lines.add(lines.get(random.nextInt(lines.size())));
      }
      if (n % 1_700 == 0) {
        lines.add("{\"id\":\"torn-" + n + "\",\"acc");
      }
    }
    return lines;
  }
}
