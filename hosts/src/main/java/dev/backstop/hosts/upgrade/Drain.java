package dev.backstop.hosts.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Plan;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** Does what the person on call would, until no message is left at a broker or in the store. */
final class Drain {
  private static final String REASON = "the upgrade is over";
  private static final Pattern ID = Pattern.compile("\"id\":(\\d+)");

  private Drain() {}

  static void run(String url, Tables tables, Traffic traffic, Path calls) throws SQLException {
    tables.execute("update fixed set below = " + Long.MAX_VALUE);
    try (PostgresStore store = PostgresStore.open(url)) {
      Triage triage = store.triage();
      Operator operator = triage.as("on-call");
      Expect.soon(
          "no message is left",
          () -> {
            resolveCharges(triage, operator, Call.readAll(calls));
            operator.markFixed(Filter.all(), REASON);
            for (Lane lane : Lane.values()) {
              Plan plan =
                  operator.plan(
                      Filter.all().consumer(lane.consumer()), RedriveOptions.defaults().canary(0));
              plan.id().ifPresent(id -> operator.confirm(id, REASON));
            }
            return traffic.unacknowledged() == 0
                && tables.count(
                        "select (select count(*) from backstop.message) + (select count(*) from backstop.outbox)")
                    == 0;
          });
    }
  }

  /** Asks the bank about each charge that a kill has left in doubt. */
  private static void resolveCharges(Triage triage, Operator operator, List<Call> calls) {
    triage.forEach(
        Filter.all(),
        letter -> {
          if (letter.risks().contains(Risk.IN_DOUBT)) {
            String payload =
                new String(requireNonNull(triage.payload(letter.id()).original()), UTF_8);
            long payment =
                Long.parseLong(ID.matcher(payload).results().findFirst().orElseThrow().group(1));
            if (calls.stream().anyMatch(call -> call.payment() == payment)) {
              operator.resolveHappened(letter.id(), "charge", null, REASON);
            } else {
              operator.resolveNotHappened(letter.id(), "charge", REASON);
            }
          }
        });
  }
}
