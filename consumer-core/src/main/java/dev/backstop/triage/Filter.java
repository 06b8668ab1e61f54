package dev.backstop.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.triage.TriageException.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Selects dead letters: those that meet every condition set. Immutable; a null argument clears its
 * condition. Using a filter that names an unknown consumer fails as {@link Problem#NOT_FOUND}.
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

  /** Only those that failed at this time or later. */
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
    change.accept(copy);
    return copy;
  }

  /** The conditions as the audit trail shows them. Omits the key, which may be personal data. */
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
    return parts.isEmpty() ? "all" : String.join(" ", parts);
  }
}
