package dev.backstop.postgres.internal.triage;

import dev.backstop.FailureKind;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Risk;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A dead letter on its way in, checked and fit to store. */
@SuppressWarnings("ArrayRecordComponent") // copying every payload would cost more than it protects
record DeadLetterToImport(
    KnownConsumer consumer,
    RawMessage message,
    byte @Nullable [] editedPayload,
    UUID keyHash,
    Failure failure,
    int attempts,
    Instant failedAt,
    ExportLine.Evidence evidence,
    List<ExportLine.Step> steps,
    List<ExportLine.Attempt> history,
    boolean lacksChecksum) {

  private static final int MAX_NAME = 2000;
  private static final int MAX_REASON = 4000;
  private static final int MAX_TRACE = 64 << 10;
  private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

  /** An entry of another tool's queue, which is identified by its origin until it is decoded. */
  static DeadLetterToImport of(
      KnownConsumer consumer, String source, DeadLetterSource.Entry entry) {
    Hashes hashes = consumer.hashes();
    UUID origin = hashes.origin(entry.message());
    String exception = entry.exception();
    return new DeadLetterToImport(
        consumer,
        entry.message(),
        null,
        hashes.key(entry.message(), consumer.ordering()),
        failure(
            hashes,
            FailureKind.IMPORTED,
            (exception == null ? "" : StoredText.of(exception, 300) + ", ")
                + "imported from "
                + source
                + (entry.group().isEmpty() ? "" : ", failed in group " + entry.group()),
            entry.reason(),
            entry.stackTrace()),
        Math.max(0, entry.attempts()),
        LATEST, // the statement turns it into the database's time
        new ExportLine.Evidence(
            origin,
            origin,
            "0",
            LATEST,
            false,
            false,
            List.of(Risk.IMPORTED.label()),
            List.of(),
            null,
            0,
            0,
            0),
        List.of(),
        List.of(),
        false);
  }

  /**
   * A line of an export file.
   *
   * @throws IllegalArgumentException saying what is wrong with it
   */
  static DeadLetterToImport of(List<KnownConsumer> consumers, ExportLine line) {
    if (line.format() != ExportLine.FORMAT) {
      throw new IllegalArgumentException(
          line.format() > ExportLine.FORMAT
              ? "a newer Backstop wrote it"
              : "it has no 'format', so 'export' did not write it");
    }
    present(line.origin(), "origin");
    every(line.headers(), "headers").forEach(header -> present(header.name(), "name"));
    KnownConsumer consumer =
        KnownConsumer.everNamed(consumers, present(line.consumer(), "consumer"));
    Hashes hashes = consumer.hashes();
    RawMessage message = line.message();
    ExportLine.Evidence evidence = evidence(line);
    // Under another identity it would not find its steps, and could repeat them.
    if (!hashes.origin(message).equals(evidence.originHash())) {
      throw new IllegalArgumentException(
          "its consumer, origin, timestamp or payload was changed; import it as it was, then 'edit' it");
    }
    List<ExportLine.Step> steps =
        every(line.steps(), "steps").stream().map(DeadLetterToImport::checked).toList();
    if (line.risks().contains(Risk.IN_DOUBT.label())
        && steps.stream().noneMatch(step -> step.state().equals("intent"))) {
      throw new IllegalArgumentException("it is in doubt, but the step in doubt is missing");
    }
    if (line.checksum() != null && !line.checksum().equals(ExportChecksum.of(line))) {
      throw new IllegalArgumentException(
          "its message, steps or evidence was changed after the export; import it as it was, then use 'edit', 'resolve', 'approve' or 'mark-fixed'");
    }
    byte[] edit = ExportLine.bytes(line.editedPayload(), line.editedPayloadBase64());
    if (edit != null && edit.length > DeadLetterChanges.MAX_EDIT_BYTES) {
      throw new IllegalArgumentException("its edited payload is larger than 16 MiB");
    }
    return new DeadLetterToImport(
        consumer,
        message,
        edit,
        hashes.key(message, consumer.ordering()),
        failure(
            hashes,
            FailureKind.ofLabel(present(line.kind(), "kind")),
            present(line.summary(), "summary"),
            present(line.reason(), "reason"),
            line.stackTrace()),
        count(line.attempts(), "attempts"),
        time(line.failedAt(), "failedAt"),
        evidence,
        steps,
        every(line.history(), "history").stream().map(DeadLetterToImport::checked).toList(),
        line.checksum() == null);
  }

  /** Keeps what was open, which this consumer's settings might not find, and adds the import. */
  private static ExportLine.Evidence evidence(ExportLine line) {
    ExportLine.Evidence was = present(line.evidence(), "evidence");
    Set<Risk> open = risks(line.risks(), "risks");
    open.add(Risk.IMPORTED);
    Set<Risk> risks = risks(was.risks(), "risks");
    risks.addAll(open);
    risks.remove(Risk.IN_DOUBT);
    Set<Risk> accepted = risks(was.acceptedRisks(), "acceptedRisks");
    accepted.removeAll(open);
    String objection = was.objection();
    return new ExportLine.Evidence(
        present(was.originHash(), "originHash"),
        present(was.inboxHash(), "inboxHash"),
        Long.toString(Long.parseLong(present(was.digest(), "digest"))),
        time(was.storedAt(), "storedAt"),
        was.needsFix(),
        was.overtaken(),
        risks.stream().map(Risk::label).toList(),
        accepted.stream().map(Risk::label).toList(),
        objection == null ? null : StoredText.of(objection, MAX_REASON),
        Math.min(count(was.strikes(), "strikes"), Short.MAX_VALUE),
        count(was.redrives(), "redrives"),
        count(was.redrivesBefore(), "redrivesBefore"));
  }

  private static ExportLine.Step checked(ExportLine.Step step) {
    if (!Set.of("intent", "happened").contains(present(step.state(), "state"))) {
      throw new IllegalArgumentException("a step's state is 'intent' or 'happened'");
    }
    String result = step.result();
    if (result != null && !ExportJson.isValue(result)) {
      throw new IllegalArgumentException("a step's result is not JSON");
    }
    return new ExportLine.Step(
        present(step.inboxHash(), "inboxHash"),
        StoredText.of(present(step.name(), "name"), MAX_NAME),
        step.state(),
        StoredText.of(present(step.instance(), "instance"), MAX_NAME),
        time(step.startedAt(), "startedAt"),
        time(step.deadline(), "deadline"),
        result);
  }

  private static ExportLine.Attempt checked(ExportLine.Attempt attempt) {
    return new ExportLine.Attempt(
        attempt.attempt(),
        time(attempt.failedAt(), "failedAt"),
        FailureKind.ofLabel(present(attempt.kind(), "kind")).label(),
        StoredText.of(present(attempt.reason(), "reason"), MAX_REASON),
        StoredText.of(present(attempt.instance(), "instance"), MAX_NAME),
        attempt.version() == null ? null : StoredText.of(attempt.version(), MAX_NAME));
  }

  private static Failure failure(
      Hashes hashes, FailureKind kind, String summary, String reason, @Nullable String stackTrace) {
    String stored = StoredText.of(summary, MAX_REASON);
    return new Failure(
        kind,
        hashes.cause(kind, stored),
        stored,
        StoredText.of(reason, MAX_REASON),
        stackTrace == null ? "" : StoredText.of(stackTrace, MAX_TRACE));
  }

  private static Set<Risk> risks(List<String> labels, String name) {
    return every(labels, name).stream()
        .map(Risk::ofLabel)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Instant time(Instant time, String name) {
    if (present(time, name).isBefore(Instant.EPOCH) || time.isAfter(LATEST)) {
      throw new IllegalArgumentException("its '" + name + "' is out of range");
    }
    return time;
  }

  private static int count(int count, String name) {
    if (count < 0 || count > 1_000_000_000) {
      throw new IllegalArgumentException("its '" + name + "' is out of range");
    }
    return count;
  }

  private static <T> List<T> every(List<T> values, String name) {
    present(values, name).forEach(value -> present(value, name));
    return values;
  }

  /** JSON can leave out what the record's type promises. */
  private static <T> T present(@Nullable T value, String name) {
    if (value == null) {
      throw new IllegalArgumentException("it has no '" + name + "'");
    }
    return value;
  }
}
