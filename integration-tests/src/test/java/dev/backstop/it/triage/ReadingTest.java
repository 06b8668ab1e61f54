package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.backstop.FailureKind;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Cause;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Depth;
import dev.backstop.triage.Details;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Page;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Trend;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException.Problem;
import dev.backstop.triage.Verdict;
import dev.backstop.triage.VerdictCounts;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every read is made by a role that may only select. */
class ReadingTest {
  private static final String LONG_KEY = "x".repeat(64);
  private static Incident incident;
  private static Triage triage;
  private static Instant beforeOutage;

  @BeforeAll
  static void failInTwoWays() {
    incident = new Incident();
    Rig rig = incident.rig;
    incident.start();
    incident.fail(Rig.payloads(5, 5));
    beforeOutage = incident.triage.tally(ALL).filter().until().orElseThrow();
    incident.fault = Incident.OUTAGE;
    incident.fail(LONG_KEY + "a-1", LONG_KEY + "b-1");

    String role = Servers.uniqueName("reader").replace('-', '_');
    rig.execute("create role " + role + " login password 'reader'");
    rig.execute("grant usage on schema backstop to " + role);
    rig.execute("grant select on all tables in schema backstop to " + role);
    String url = rig.url.replaceFirst("\\?.*", "");
    triage =
        rig.closing(
                PostgresStore.builder()
                    .url(url)
                    .user(role)
                    .password("reader")
                    .migrations(Migrations.VALIDATE)
                    .build())
            .triage();
  }

  @AfterAll
  static void close() {
    incident.close();
  }

  @Test
  void statusAndDepthCountByVerdict() {
    VerdictCounts counts = new VerdictCounts(2, 25, 0);
    assertThat(triage.depth())
        .extracting(Depth::consumer, Depth::verdicts)
        .containsExactly(tuple(incident.rig.name, counts));
    ConsumerStatus status = triage.status().get(0);
    assertThat(status.deadLetters()).isEqualTo(counts);
    assertThat(status.instances()).hasSize(1);
    assertThat(status.oldestDeadLetter()).isPositive();
  }

  @Test
  void causesComeLargestFirstWithAnExampleAndATrend() {
    List<Cause> causes = triage.causes(ALL);

    assertThat(causes)
        .extracting(Cause::kind, Cause::count, Cause::unfixed)
        .containsExactly(
            tuple(FailureKind.PERMANENT, 25L, 25L), tuple(FailureKind.TRANSIENT, 2L, 0L));
    Cause bug = causes.get(0);
    assertThat(triage.show(bug.exampleId()).deadLetter().reason()).isEqualTo(bug.exampleReason());
    assertThat(bug.lastSeen()).isBetween(bug.firstSeen(), beforeOutage);
    Trend trend = triage.trend(ALL, Duration.ofDays(3), 3);
    assertThat(trend.counts()).containsExactly(0L, 0L, 27L);
    assertThat(trend.byCause().get(bug.id())).containsExactly(0L, 0L, 25L);
  }

  @Test
  void eachConditionOfAFilterNarrowsTheList() {
    DeadLetter one = incident.letter("k3");
    Map<Filter, Integer> expected =
        Map.of(
            ALL.consumer(incident.rig.name), 27,
            ALL.cause(one.cause()), 25,
            ALL.kind(FailureKind.TRANSIENT), 2,
            ALL.verdict(Verdict.SAFE), 2,
            ALL.key("k3"), 5,
            ALL.key(LONG_KEY + "a"), 1,
            ALL.since(beforeOutage), 2,
            ALL.until(beforeOutage), 25,
            ALL.id(one.id()), 1,
            ALL.key("k3").verdict(Verdict.SAFE), 0);

    expected.forEach(
        (filter, count) -> {
          List<Long> ids = new ArrayList<>();
          OptionalLong after = OptionalLong.of(0);
          while (after.isPresent()) {
            Page<DeadLetter> page = triage.list(filter, after.getAsLong(), 4);
            page.items().forEach(letter -> ids.add(letter.id()));
            after = page.next();
          }
          assertThat(ids).as("%s", filter).hasSize(count).isSorted().doesNotHaveDuplicates();
        });
  }

  @Test
  void showGivesTheHistoryOfAttempts() {
    Details details = triage.show(incident.letter(LONG_KEY + "a").id());

    assertThat(details.history()).extracting(Details.Attempt::attempt).containsExactly(1, 2, 3);
    assertThat(details.stackTrace())
        .contains("the bank is down", "Incident")
        .doesNotContain("Workers");
    assertThat(details.obstacles()).isEmpty();
    assertThat(details.payloadSize()).hasValue(67);
  }

  @Test
  void aReaderCanRehearseAndExportButChangeNothing() throws IOException {
    assertThat(triage.dryRun(ALL, RedriveOptions.defaults()).selected()).isEqualTo(2);
    assertThat(triage.export(ALL, OutputStream.nullOutputStream())).isEqualTo(27);
    assertThat(triage.redrives(null, 10)).isEmpty();
    assertThat(triage.setAside(null, 0, 10).items()).isEmpty();

    assertFails(Problem.REFUSED, "permission denied", () -> triage.as("reader").discard(ALL, "x"));
    assertFails(
        Problem.REFUSED,
        "permission denied",
        () -> triage.as("reader").plan(ALL, RedriveOptions.defaults()));
    assertThat(triage.audit(null, 0, 10).items()).isEmpty();
  }
}
