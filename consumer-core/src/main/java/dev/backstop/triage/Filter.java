package dev.backstop.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.spi.FieldCondition;
import dev.backstop.triage.TriageException.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects dead letters, or parked messages where a method says so: those that meet every condition
 * set. Immutable; a null argument clears its condition. Using a filter that names an unknown
 * consumer fails as {@link Problem#NOT_FOUND}.
 */
public final class Filter {
  /** The most ids that a filter may hold. */
  public static final int MAX_IDS = 10_000;

  private @Nullable String consumer;
  private @Nullable String cause;
  private @Nullable FailureKind kind;
  private @Nullable Verdict verdict;
  private byte @Nullable [] key;
  private @Nullable Instant since;
  private @Nullable Instant until;
  private @Nullable List<Long> ids;
  private List<String> where = List.of();
  private Narrowing narrowing = Narrowing.NONE;

  private Filter() {}

  /** Every dead letter. */
  public static Filter all() {
    return new Filter();
  }

  /** Only those of this consumer. */
  public Filter consumer(@Nullable String name) {
    return with(copy -> copy.consumer = name);
  }

  /** The consumer, if one is set. */
  public Optional<String> consumer() {
    return Optional.ofNullable(consumer);
  }

  /** Only those with this {@link Cause#id()}. */
  public Filter cause(@Nullable String id) {
    return with(copy -> copy.cause = id);
  }

  /** The cause, if one is set. */
  public Optional<String> cause() {
    return Optional.ofNullable(cause);
  }

  /** Only those whose last failure was of this kind. */
  public Filter kind(@Nullable FailureKind value) {
    return with(copy -> copy.kind = value);
  }

  /** The kind, if one is set. */
  public Optional<FailureKind> kind() {
    return Optional.ofNullable(kind);
  }

  /** Only those with this verdict. */
  public Filter verdict(@Nullable Verdict value) {
    return with(copy -> copy.verdict = value);
  }

  /** The verdict, if one is set. */
  public Optional<Verdict> verdict() {
    return Optional.ofNullable(verdict);
  }

  /** Only those whose ordering key is this text in UTF-8. */
  public Filter key(@Nullable String text) {
    return keyBytes(text == null ? null : text.getBytes(UTF_8));
  }

  /** Only those whose ordering key is these bytes. */
  public Filter keyBytes(byte @Nullable [] bytes) {
    return with(copy -> copy.key = bytes == null ? null : bytes.clone());
  }

  /** The ordering key, if one is set. */
  public Optional<byte[]> keyBytes() {
    return Optional.ofNullable(key).map(byte[]::clone);
  }

  /** Only those that failed at this time or later; of parked messages, those stored then. */
  public Filter since(@Nullable Instant time) {
    return with(copy -> copy.since = time);
  }

  /** The earliest time of failure, if one is set. */
  public Optional<Instant> since() {
    return Optional.ofNullable(since);
  }

  /** Only those that failed before this time. */
  public Filter until(@Nullable Instant time) {
    return with(copy -> copy.until = time);
  }

  /** The time that failures must precede, if one is set. */
  public Optional<Instant> until() {
    return Optional.ofNullable(until);
  }

  /** Only the one with this id. */
  public Filter id(long id) {
    return ids(List.of(id));
  }

  /** Only those with one of these ids. An empty collection matches nothing. */
  public Filter ids(@Nullable Collection<Long> values) {
    if (values != null && values.size() > MAX_IDS) {
      throw new TriageException(
          Problem.INVALID,
          "a filter takes at most %d ids; select by cause or time instead".formatted(MAX_IDS));
    }
    return with(copy -> copy.ids = values == null ? null : List.copyOf(new TreeSet<>(values)));
  }

  /** The ids in ascending order, if they are set. */
  public Optional<List<Long>> ids() {
    return Optional.ofNullable(ids);
  }

  /**
   * Adds a condition on a field of the JSON payload or of the readable view, such as {@code
   * customer.id=c55}. Within an array any element will do, unless the path has an index. Payloads
   * that are not JSON do not match. Each use reads the payloads of all that meet the other
   * conditions, and holds 8 bytes for each match.
   *
   * @throws TriageException if the condition is malformed
   */
  public Filter where(String condition) {
    FieldCondition.parse(condition);
    return with(
        copy -> {
          copy.where = Stream.concat(where.stream(), Stream.of(condition)).toList();
          copy.narrowing = narrowing.withNewCondition();
        });
  }

  /** The conditions on payloads. */
  public List<String> where() {
    return where;
  }

  /**
   * Applies the conditions on payloads as an erasure does: the original of an edited message counts
   * as well as the edit, and {@link #notJson} is counted.
   */
  public Filter forErasure() {
    return with(copy -> copy.narrowing = narrowing.forErasure());
  }

  /**
   * In the filter of a {@link Tally} or {@link ParkedTally} that was made {@link #forErasure}: how
   * many messages were passed over because the conditions on payloads found no JSON to look at.
   */
  public long notJson() {
    return narrowing.notJson();
  }

  Narrowing narrowing() {
    return narrowing;
  }

  Filter with(List<String> conditions, Narrowing state) {
    return with(
        copy -> {
          copy.where = conditions;
          copy.narrowing = state;
        });
  }

  private Filter with(Consumer<Filter> change) {
    Filter copy = new Filter();
    copy.consumer = consumer;
    copy.cause = cause;
    copy.kind = kind;
    copy.verdict = verdict;
    copy.key = key;
    copy.since = since;
    copy.until = until;
    copy.ids = ids;
    copy.where = where;
    copy.narrowing = narrowing;
    change.accept(copy);
    return copy;
  }

  /**
   * The conditions as the audit trail shows them. Omits keys and values, which may be personal
   * data.
   */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    consumer().ifPresent(value -> parts.add("consumer=" + value));
    cause().ifPresent(value -> parts.add("cause=" + value));
    kind().ifPresent(value -> parts.add("kind=" + value.label()));
    verdict().ifPresent(value -> parts.add("verdict=" + value.label()));
    keyBytes().ifPresent(value -> parts.add("key=(" + value.length + " bytes)"));
    since().ifPresent(value -> parts.add("since=" + value));
    until().ifPresent(value -> parts.add("until=" + value));
    ids().ifPresent(all -> parts.add("ids=" + (all.size() > 10 ? "(" + all.size() + ")" : all)));
    where.forEach(text -> parts.add("where:" + FieldCondition.parse(text).withoutValue()));
    return parts.isEmpty() ? "all" : String.join(" ", parts);
  }
}
