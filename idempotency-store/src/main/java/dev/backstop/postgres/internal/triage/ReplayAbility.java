package dev.backstop.postgres.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Redrive;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a consumer's instances can carry out now, and why they cannot do the rest. */
record ReplayAbility(String consumer, List<Instance> instances) {

  /**
   * A live instance, or one of release 0.1.0, which has no version, that has not been forgotten.
   */
  record Instance(String name, @Nullable String version, List<String> replays, boolean isNewest) {
    boolean can(Redrive.Kind kind) {
      return replays.contains(kind.label());
    }
  }

  static ReplayAbility of(Transaction tx, KnownConsumer consumer) throws SQLException {
    return new ReplayAbility(
        consumer.name(),
        tx.sql("replays.instances")
            .bind("consumer", consumer.id())
            .list(
                row ->
                    new Instance(
                        row.getString("name"),
                        row.getString("version"),
                        Columns.texts(row, "replays"),
                        row.getBoolean("is_newest"))));
  }

  Set<Redrive.Kind> kinds() {
    return Stream.of(Redrive.Kind.values())
        .filter(
            kind -> kind == Redrive.Kind.REDRIVE ? !instances.isEmpty() : obstacle(kind).isEmpty())
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Throws if it cannot be ordered. Gives the version that is to carry it out. */
  String require(Redrive.Kind kind) {
    Optional<String> obstacle = obstacle(kind);
    if (obstacle.isPresent()) {
      throw TriageErrors.refused("%s", obstacle.get());
    }
    return requireNonNull(newest().get(0).version);
  }

  private Optional<String> obstacle(Redrive.Kind kind) {
    Optional<Instance> firstRelease =
        instances.stream().filter(instance -> instance.version == null).findFirst();
    if (firstRelease.isPresent()) {
      return Optional.of(
          "instance %s of consumer '%s' runs Backstop 0.1.0, which would take a %s for a redrive; upgrade it. One that was killed counts for an hour"
              .formatted(firstRelease.get().name, consumer, kind.label()));
    } else if (instances.isEmpty()) {
      return Optional.of(
          "consumer '%s' has no live instance, and a %s needs its code; start one"
              .formatted(consumer, kind.label()));
    } else if (newest().isEmpty()) {
      return Optional.of(
          "the newest version of consumer '%s' has just fallen silent; try again in half a minute"
              .formatted(consumer));
    } else if (kind != Redrive.Kind.REHEARSAL
        && !newest().stream().allMatch(instance -> instance.can(Redrive.Kind.RECONCILIATION))) {
      return Optional.of(
          "consumer '%s' reads SQS, which deletes what it has delivered; a %s needs Kafka"
              .formatted(consumer, kind.label()));
    }
    String setting = kind == Redrive.Kind.REHEARSAL ? "rehearsable" : "reprocessable";
    return newest().stream()
        .filter(instance -> !instance.can(kind))
        .findFirst()
        .map(
            instance ->
                "consumer '%s' is not %s on instance %s; check that its handler allows that, then deploy it with %2$s set"
                    .formatted(consumer, setting, instance.name));
  }

  private List<Instance> newest() {
    return instances.stream().filter(Instance::isNewest).toList();
  }
}
