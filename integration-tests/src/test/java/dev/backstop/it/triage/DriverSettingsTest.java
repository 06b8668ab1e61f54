package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.Dependency;
import dev.backstop.FailureKind;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Details;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Imported;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application's URL may change how the driver sends parameters, and the store shares it. */
class DriverSettingsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "stringtype=unspecified",
        "preferQueryMode=simple",
        "prepareThreshold=0&binaryTransfer=false&reWriteBatchedInserts=true"
      })
  void aMessageIsRetriedTriagedAndRedriven(String setting) throws Exception {
    Dependency bank = Dependency.builder("bank").build();
    String url = Servers.createDatabase();
    try (Incident incident = new Incident(new Rig(Broker.KAFKA, url + "&" + setting))) {
      incident.fault =
          (message, ctx) -> {
            ctx.callAtMostOnce(bank, "charge", String.class, key -> "it's \\ paid");
            Incident.OUTAGE.handle(message, ctx);
          };
      incident.rig.start(incident.consumer().idempotencyKey(m -> m.payload().substring(0, 3)));
      incident.fail("a-1", "a-2", "b-1");
      long id = incident.letter("b").id();
      Filter narrow =
          ALL.consumer(incident.rig.name)
              .key("b")
              .cause(incident.letter("b").cause())
              .kind(FailureKind.TRANSIENT)
              .since(Instant.EPOCH);

      Details details = incident.triage.show(id);
      assertThat(details.history()).hasSize(3);
      assertThat(details.steps()).hasSize(1);
      assertThat(incident.triage.causes(narrow)).hasSize(1);
      assertThat(incident.triage.trend(narrow, Duration.ofHours(1), 1).counts())
          .containsExactly(1L);
      assertThat(incident.triage.status()).hasSize(1);
      assertThat(incident.triage.setAside(null, 0, 1).items()).isEmpty();

      incident.operator.edit(id, "b-1'\\".getBytes(UTF_8), "a typo");
      String file = TransferTest.export(incident.triage);
      incident.operator.discard(ALL, "a mistake");
      assertThat(incident.operator.importFile(TransferTest.stream(file), "undo"))
          .isEqualTo(new Imported(3, 0));
      incident.operator.approve(ALL, Risk.IMPORTED, "ours");
      incident.operator.approve(ALL, Risk.OVERTAKEN, "nothing came after them");
      incident.fix();
      incident.redrive(RedriveOptions.defaults().limit(10).rate(1000));

      incident.rig.awaitLedger("a-1", "a-2", "b-1'\\");
      assertThat(incident.triage.auditOf(id)).isNotEmpty();
      assertThat(incident.triage.redrives(null, 10)).hasSize(1);
    } finally {
      Servers.dropDatabase(url);
    }
  }

  @Test
  void forcedBinaryTransferIsRefusedWithTheRemedy() throws Exception {
    String url = Servers.createDatabase();
    try {
      assertThatThrownBy(() -> PostgresStore.open(url + "&prepareThreshold=-1").close())
          .hasMessageContainingAll("prepareThreshold=-1", "set it to 1");
    } finally {
      Servers.dropDatabase(url);
    }
  }
}
