package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.BUG;
import static dev.backstop.it.triage.Incident.OUTAGE;
import static dev.backstop.it.triage.Incident.outcome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Unprocessed;
import dev.backstop.triage.VerdictCounts;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a redrive says of the messages that it did not process, and what it learns from them. */
class RedriveResultsTest {
  private final Incident incident = new Incident();
  private final Rig rig = incident.rig;
  private volatile boolean decodes;

  @AfterEach
  void close() {
    incident.close();
  }

  @Test
  void aFailedCanaryWithdrawsTheFixFromAllOfItsCauseAndFromNoOther() {
    incident.fault =
        (message, ctx) -> {
          if (message.payload().startsWith("other")) {
            throw new IllegalStateException("another bug");
          }
          BUG.handle(message, ctx);
        };
    rig.start(
        incident
            .consumer()
            .retry(
                RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(1))
                    .maxAttempts(1)));
    incident.fail(Rig.payloads(1100, 1));
    incident.fail("other-1");
    incident.fix();
    incident.fault =
        (message, ctx) -> {
          throw new PermanentException("it fails a little later now");
        };

    Redrive run = incident.redrive(RedriveOptions.defaults().limit(3));

    assertThat(outcome(run)).isEqualTo("finished processed=0 failed=3 skipped=0 pending=0");
    assertThat(incident.triage.tally(ALL).verdicts()).isEqualTo(new VerdictCounts(1, 1100, 0));
    assertThat(incident.audit().get(0))
        .extracting(entry -> entry.action().label(), AuditEntry::operator, AuditEntry::count)
        .containsExactly("withdraw-fix", "backstop", 1097L);
  }

  @Test
  void anOutageInTheCanarySaysNothingAgainstTheFix() {
    incident.start();
    incident.fail(Rig.payloads(3, 1));
    incident.fix();
    incident.fault = OUTAGE;

    Redrive run = incident.redrive(RedriveOptions.defaults().canary(1));

    assertThat(outcome(run)).isEqualTo("stopped processed=0 failed=1 skipped=0 pending=2");
    assertThat(incident.triage.tally(ALL).verdicts()).isEqualTo(new VerdictCounts(3, 0, 0));
  }

  @Test
  void aCopyOfAnotherDeadLetterIsNotCountedAsProcessed() {
    Decoder<String> decoder =
        bytes -> {
          if (!decodes) {
            throw new IllegalArgumentException("cannot read it");
          }
          return new String(bytes, UTF_8);
        };
    rig.start(rig.consumer(decoder, BUG).idempotencyKey(Message::payload));
    incident.fail("a-1");
    decodes = true;
    incident.fail("a-1");
    incident.operator.markFixed(ALL.kind(FailureKind.UNDECODABLE), "the decoder is mended");

    Redrive run = incident.redrive();

    assertThat(outcome(run)).isEqualTo("finished processed=0 failed=0 skipped=1 pending=0");
    assertThat(incident.count(ALL)).isEqualTo(1);
    assertThat(incident.triage.unprocessed(run.id(), 0, 10).items())
        .extracting(Unprocessed::reason)
        .singleElement()
        .asString()
        .contains("a copy of another dead letter");
  }
}
