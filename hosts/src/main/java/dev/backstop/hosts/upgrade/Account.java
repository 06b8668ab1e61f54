package dev.backstop.hosts.upgrade;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares what was sent with what was applied, called and published. */
final class Account {
  private final Tables tables;
  private final Traffic traffic;
  private final Map<Long, List<Call>> calls;

  Account(Tables tables, Traffic traffic, List<Call> calls) {
    this.tables = tables;
    this.traffic = traffic;
    this.calls = calls.stream().collect(Collectors.groupingBy(Call::payment));
  }

  /** Prints the figures of each lane, and gives whether all are right. */
  boolean print(Release old, Release next) throws SQLException {
    Set<Long> receipts = traffic.receipts();
    boolean right = true;
    for (Lane lane : Lane.values()) {
      List<Payment> sent = traffic.sent().stream().filter(each -> each.lane() == lane).toList();
      Set<Long> byOld = applied(lane, old);
      Set<Long> byNext = applied(lane, next);
      long handedOn = calledBy(old, byNext);
      long handedBack = calledBy(next, byOld);
      System.out.printf(
          Locale.ROOT,
          "%n%s: %,d sent; %,d applied by %s and %,d by %s%n  %,d begun by the old and finished by the new, and %,d the other way%n",
          lane.consumer(),
          sent.size(),
          byOld.size(),
          old.version(),
          byNext.size(),
          next.version(),
          handedOn,
          handedBack);
      // Without messages that changed hands, the zeros below would prove little.
      right &= handedOn > 0 && handedBack > 0;
      right &=
          none(
              "lost",
              sent.stream()
                  .filter(each -> !byOld.contains(each.id()) && !byNext.contains(each.id()))
                  .count());
      right &=
          none(
              "applied twice",
              tables.count(
                  "select count(*) - count(distinct id) from applied where consumer = ?",
                  lane.consumer()));
      right &= none("out of order", outOfOrder(lane));
      right &=
          none(
              "not charged exactly once",
              of(sent, Payment.Fate.CHARGED).filter(id -> callsOf(id).size() != 1).count());
      right &=
          none(
              "called under several keys",
              of(sent, Payment.Fate.RETRIED)
                  .filter(id -> callsOf(id).stream().map(Call::key).distinct().count() > 1)
                  .count());
      right &=
          none(
              "without their receipt",
              of(sent, Payment.Fate.RETRIED).filter(id -> !receipts.contains(id)).count());
    }
    System.out.printf(Locale.ROOT, "%nThe producer sent %,d copies besides.%n", traffic.copies());
    return right;
  }

  private Set<Long> applied(Lane lane, Release release) throws SQLException {
    return tables
        .column(
            "select id from applied where consumer = ? and release = ?",
            lane.consumer(),
            release.version())
        .stream()
        .map(Long::valueOf)
        .collect(Collectors.toSet());
  }

  private long outOfOrder(Lane lane) throws SQLException {
    return tables.count(
        """
        select count(*)
        from (select id, lag(id) over (partition by account order by place) as before
              from applied where consumer = ?) pairs
        where id < before""",
        lane.consumer());
  }

  private long calledBy(Release release, Set<Long> payments) {
    return payments.stream()
        .filter(
            id -> callsOf(id).stream().anyMatch(call -> call.release().equals(release.version())))
        .count();
  }

  private List<Call> callsOf(long payment) {
    return calls.getOrDefault(payment, List.of());
  }

  private static Stream<Long> of(List<Payment> sent, Payment.Fate fate) {
    return sent.stream().filter(each -> each.fate() == fate).map(Payment::id);
  }

  private static boolean none(String what, long count) {
    System.out.printf(Locale.ROOT, "  %,d %s%n", count, what);
    return count == 0;
  }
}
