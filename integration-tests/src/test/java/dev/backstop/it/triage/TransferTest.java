package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.Decoder;
import dev.backstop.Ordering;
import dev.backstop.Origin;
import dev.backstop.PermanentException;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Registration;
import dev.backstop.triage.Details;
import dev.backstop.triage.Imported;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Payload;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.TriageException.Problem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TransferTest {
  private final Incident incident = new Incident();
  private final Rig rig = incident.rig;
  private final Operator operator = incident.operator;

  @AfterEach
  void close() {
    incident.close();
  }

  @Test
  void oddMessagesReachAnotherDatabaseExactly() throws IOException {
    byte[] binary = {0, (byte) 0xff, '\n', 27, (byte) 0xc3};
    String topic = rig.channel.address;
    var headers = new ProducerRecord<>(topic, binary, "é😀\r\n\"".getBytes(UTF_8));
    headers
        .headers()
        .add("twice", binary)
        .add("twice", null)
        .add("", new byte[0])
        .add("nul\0", "x".getBytes(UTF_8));
    rig.start(
        rig.consumer(
            Decoder.bytes(),
            (message, ctx) -> {
              throw new PermanentException("no \0 \u009b2J \u007f");
            }));
    Channel.send(
        List.of(
            headers,
            new ProducerRecord<>(topic, new byte[0], null),
            new ProducerRecord<>(topic, null, new byte[0]),
            new ProducerRecord<>(topic, null, binary)));
    incident.awaitDeadLetters(4);
    operator.edit(incident.triage.list(ALL, 0, 1).items().get(0).id(), binary, "a guess");
    String file = export(incident.triage);
    Triage other = otherDatabase();

    assertThat(other.as("on-call").importFile(stream(file), "moving"))
        .isEqualTo(new Imported(4, 0));

    assertThat(file.replace("\n", "")).doesNotContainPattern("\\p{Cc}");
    assertThat(everything(other))
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*\\.(id|verdict|risks|obstacles)")
        .isEqualTo(everything(incident.triage));
    assertThat(other.tally(ALL).risks()).isEqualTo(Map.of(Risk.IMPORTED, 4L));
  }

  @Test
  void aPayloadOfTheLargestSizeSurvivesTheRoundTrip() throws IOException {
    incident.start();
    incident.fail("a-1");
    byte[] largest = new byte[16 << 20];
    operator.edit(incident.letter("a").id(), largest, "a large one");
    Triage other = otherDatabase();

    other.as("on-call").importFile(stream(export(incident.triage)), "moving");

    byte[] arrived = other.payload(other.list(ALL, 0, 1).items().get(0).id()).edited();
    assertThat(Arrays.mismatch(arrived, largest)).isEqualTo(-1);
  }

  @Test
  void anImportNeverComesBackSaferThanItWas() throws IOException {
    incident.fault = Incident.only("a-1"::equals, Incident.BUG);
    rig.start(incident.consumer().replayWindow(Duration.ofDays(1)));
    incident.fail("a-1");
    rig.send("a-2");
    rig.awaitLedger("a-2");
    rig.execute("update backstop.message set stored_at = now() - interval '2 days'");
    Triage lenient = otherDatabase();

    lenient.as("on-call").importFile(stream(export(incident.triage)), "moving");
    lenient.as("on-call").approve(ALL, Risk.IMPORTED, "ours");

    assertThat(lenient.list(ALL, 0, 1).items().get(0).risks())
        .containsExactly(Risk.OVERTAKEN, Risk.STALE);
    assertThat(lenient.tally(ALL).unfixed()).isEqualTo(1);
  }

  @Test
  void aFileRestoresWhatWasDiscardedButNotWhatWasProcessedOrErased() throws IOException {
    incident.start();
    incident.fail("kept-1", "discarded-1", "erased-1", "processed-1");
    incident.fix();
    String file = export(incident.triage);
    operator.discard(ALL.key("discarded"), "a mistake");
    operator.erase(ALL.key("erased"), "on request");
    incident.awaitEnd(
        operator
            .confirm(
                operator.plan(ALL.key("processed"), RedriveOptions.defaults()).id().orElseThrow(),
                "go")
            .id());

    String fromWindows = "\ufeff" + file.replace("\n", "\r\n \r\n").stripTrailing();
    assertThat(operator.importFile(stream(fromWindows), "undo")).isEqualTo(new Imported(1, 3));
    assertThat(operator.importFile(stream(file + file), "again")).isEqualTo(new Imported(0, 8));

    assertThat(incident.letter("discarded").risks())
        .containsExactlyInAnyOrder(Risk.IMPORTED, Risk.OVERTAKEN);
    operator.approve(ALL, Risk.IMPORTED, "ours");
    operator.approve(ALL, Risk.OVERTAKEN, "nothing came after it");
    incident.redrive();
    rig.awaitLedger("processed-1", "kept-1", "discarded-1");
  }

  @Test
  void aBrokenLineIsNamedAndTheLinesBeforeItAreKept() throws IOException {
    incident.start();
    incident.fail("a-secret");
    String good = export(incident.triage);
    operator.discard(ALL, "a mistake");
    Map<String, String> broken =
        Map.of(
            good.substring(0, good.indexOf("secret") + 6),
            "not valid JSON",
            "a-secret",
            "not valid JSON",
            "[]",
            "not one exported dead letter",
            "null",
            "not one exported dead letter",
            "{}",
            "no 'format'",
            good.replace("\"format\":1", "\"format\":2"),
            "newer Backstop",
            good.replace("\"attempts\":1", "\"attempts\":\"secret\""),
            "'attempts'",
            good.replace("\"evidence\"", "\"other\""),
            "no 'evidence'",
            good.replace("\"a-secret\"", "\"a-other\""),
            "was changed",
            good.replace(rig.name, "nobody"),
            "no consumer 'nobody'");

    broken.forEach(
        (line, words) ->
            assertThatThrownBy(() -> operator.importFile(stream(good + "\n" + line), "undo"))
                .isInstanceOf(TriageException.class)
                .hasMessageContainingAll("line 3 ", words)
                .hasMessageNotContaining("secret"));
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return ' ';
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            Arrays.fill(target, offset, offset + length, (byte) ' ');
            return length;
          }
        };
    assertFails(
        Problem.INVALID,
        "longer than 64 MiB",
        () -> operator.importFile(new SequenceInputStream(stream("{"), endless), "x"));

    assertThat(rig.stored("dead")).containsExactly("a-secret");
  }

  @Test
  void anotherToolsDeadLettersAreAppliedOnceAfterApproval() {
    incident.fault = Incident.NO_FAULT;
    incident.start();
    rig.send("a-1");
    rig.awaitLedger("a-1");
    DeadLetterSource source = queueOf("a-1", "b-1", "b-1", "b-2");

    assertThat(operator.importFrom(source, rig.name, "leaving the old tool"))
        .isEqualTo(new Imported(4, 0));
    assertThat(operator.importFrom(source, rig.name, "again")).isEqualTo(new Imported(0, 4));
    assertThat(incident.skips()).isEqualTo(Map.of("imported", 4L));
    operator.approve(ALL, Risk.IMPORTED, "checked");

    assertThat(incident.redrive().processed()).isEqualTo(4);
    assertThat(rig.ledger()).containsExactly("a-1", "b-1", "b-2");
    assertThat(operator.importFrom(source, rig.name, "once more")).isEqualTo(new Imported(0, 4));
  }

  private static DeadLetterSource queueOf(String... payloads) {
    List<DeadLetterSource.Entry> entries = new ArrayList<>();
    for (String payload : payloads) {
      RawMessage message =
          new RawMessage(
              Origin.kafka("old", 0, entries.size()),
              Rig.keyOf(payload).getBytes(UTF_8),
              payload.getBytes(UTF_8),
              List.of(),
              1,
              null);
      entries.add(new DeadLetterSource.Entry(message, "java.io.IOException", "reset\0", null, 0));
    }
    return new DeadLetterSource() {
      @Override
      public String name() {
        return "kafka:old.DLT";
      }

      @Override
      public void drain(String consumer, Consumer<List<Entry>> store) {
        store.accept(entries);
      }
    };
  }

  /** Knows the same consumer, with the most lenient settings. */
  private Triage otherDatabase() {
    PostgresStore store = rig.closing(PostgresStore.open(Servers.createDatabase()));
    Duration year = Duration.ofDays(365);
    store.register(
        new Registration(
            rig.name,
            "other",
            "",
            Ordering.KEY,
            WhenOvertaken.REPLAY,
            year,
            year,
            5,
            year,
            year,
            Set.of(),
            false,
            false,
            Set.of()));
    return store.triage();
  }

  private record Whole(Details details, Payload payload) {}

  private static List<Whole> everything(Triage triage) {
    List<Whole> all = new ArrayList<>();
    triage.forEach(
        ALL, letter -> all.add(new Whole(triage.show(letter.id()), triage.payload(letter.id()))));
    return all;
  }

  static String export(Triage triage) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    triage.export(ALL, out);
    return out.toString(UTF_8);
  }

  static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
