package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.TransferTest.export;
import static dev.backstop.it.triage.TransferTest.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.backstop.Dependency;
import dev.backstop.it.support.Broker;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Imported;
import dev.backstop.triage.Operator;
import dev.backstop.triage.TriageException.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An import is no way around the audit trail. On SQS, where an origin does not cover a payload. */
class ChangedExportTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String OTHER_HASH = "\"00000000-0000-0000-0000-000000000001\"";

  private final Incident incident = new Incident(Broker.SQS_FIFO);
  private final Operator operator = incident.operator;
  private final Dependency bank = Dependency.builder("bank").build();
  private String line;

  @BeforeEach
  void exportAndDiscard() throws IOException {
    incident.fault =
        (message, ctx) -> {
          ctx.callAtMostOnce(bank, "charge", String.class, key -> "paid");
          Incident.BUG.handle(message, ctx);
        };
    incident.start();
    incident.fail("a-é");
    line = export(incident.triage);
    operator.discard(ALL, "a mistake");
  }

  @AfterEach
  void close() {
    incident.close();
  }

  @Test
  void aLineWhoseMessageOrEvidenceWasChangedIsRefused() throws IOException {
    SoftAssertions softly = new SoftAssertions();
    for (String change :
        List.of(
            "/editedPayload=\"a-1000\"",
            "/payload=\"a-1000\"",
            "/key=\"b\"",
            "/headers=[{\"name\":\"account\",\"value\":\"mine\"}]",
            "/timestamp=1",
            "/sequenceNumber=\"7\"",
            "/kind=\"transient\"",
            "/steps=[]",
            "/steps/0/result=\"\\\"refunded\\\"\"",
            "/evidence/needsFix=false",
            "/evidence/inboxHash=" + OTHER_HASH,
            "/evidence/acceptedRisks=[\"conflict\"]",
            "/evidence/storedAt=\"2999-01-01T00:00:00Z\"",
            "/evidence/redrivesBefore=100")) {
      String file = changed(line, change);
      softly
          .assertThatThrownBy(() -> operator.importFile(stream(file), "undo"), change)
          .hasMessageContainingAll("line 1 ", "was changed");
    }
    softly.assertAll();
    assertThat(incident.count(ALL)).isZero();
  }

  @Test
  void aLineMayBeReformattedAndItsFailureRedacted() throws IOException {
    String sorted =
        JSON.writer()
            .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .writeValueAsString(JSON.readValue(line, Map.class));

    assertThat(operator.importFile(stream(changed(sorted, "/reason=\"\"", "/history=[]")), "undo"))
        .isEqualTo(new Imported(1, 0));

    assertThat(incident.triage.auditOf(incident.letter("a").id()))
        .extracting(AuditEntry::action, AuditEntry::detail)
        .containsExactly(tuple(Action.IMPORT, "from=file"));
  }

  @Test
  void theDecisionsInALineWithoutAChecksumAreAuditedAsTheImportersOwn() throws IOException {
    String file =
        changed(
            line,
            "/checksum=null",
            "/editedPayload=\"a-1000\"",
            "/evidence/needsFix=false",
            "/evidence/acceptedRisks=[\"conflict\"]",
            "/evidence/redrivesBefore=100");

    operator.importFile(stream(file), "undo");
    operator.importFile(stream(file), "again");

    long id = incident.letter("a").id();
    assertThat(incident.triage.payload(id).edited()).asString(UTF_8).isEqualTo("a-1000");
    assertThat(incident.triage.auditOf(id))
        .allMatch(entry -> entry.operator().equals("on-call") && entry.count() == 1)
        .extracting(AuditEntry::action, AuditEntry::detail)
        .containsExactlyInAnyOrder(
            tuple(Action.IMPORT, "from=file checksum=none"),
            tuple(Action.EDIT, "from=file"),
            tuple(Action.APPROVE, "risk=conflict from=file"),
            tuple(Action.LIFT_CAP, "from=file"));
  }

  @Test
  void aFixThatALineClaimsIsAudited() throws IOException {
    operator.importFile(
        stream(changed(line, "/checksum=null", "/evidence/needsFix=false")), "undo");

    assertThat(incident.triage.auditOf(incident.letter("a").id()))
        .extracting(AuditEntry::action)
        .containsExactlyInAnyOrder(Action.IMPORT, Action.MARK_FIXED);
  }

  @Test
  void aFileInAnotherEncodingIsNamedAsSuch() {
    byte[] file = line.getBytes(Charset.forName("windows-1252"));

    Incident.assertFails(
        Problem.INVALID,
        "convert the file to UTF-8",
        () -> operator.importFile(new ByteArrayInputStream(file), "undo"));
  }

  /** Each change is a JSON pointer, "=", and the JSON to put there. */
  private static String changed(String line, String... changes) throws IOException {
    ObjectNode root = (ObjectNode) JSON.readTree(line);
    for (String change : changes) {
      String[] parts = change.split("=", 2);
      int slash = parts[0].lastIndexOf('/');
      ((ObjectNode) root.at(parts[0].substring(0, slash)))
          .set(parts[0].substring(slash + 1), JSON.readTree(parts[1]));
    }
    return root.toString();
  }
}
