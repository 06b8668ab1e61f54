package dev.backstop.postgres.internal.triage;

import dev.backstop.Ordering;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A consumer that has started at least once. */
record KnownConsumer(int id, String name, Ordering ordering) {
  static List<KnownConsumer> all(Tx tx) {
    return tx.query("consumers")
        .map(
            (row, ctx) ->
                new KnownConsumer(row.getInt("id"), row.getString("name"), Rows.ordering(row)))
        .list();
  }

  static KnownConsumer named(Tx tx, String name) {
    return named(all(tx), name);
  }

  static KnownConsumer named(List<KnownConsumer> all, String name) {
    return all.stream()
        .filter(consumer -> consumer.name.equals(name))
        .findAny()
        .orElseThrow(
            () ->
                Problems.notFound(
                    "there is no consumer '%s'; start it once, or %s",
                    name,
                    all.isEmpty()
                        ? "check the database and schema, which have none"
                        : "use one of " + all.stream().map(KnownConsumer::name).toList()));
  }

  /** The id for a statement's optional {@code :consumer}. */
  static @Nullable Integer idOrNull(Tx tx, @Nullable String name) {
    return name == null ? null : named(tx, name).id;
  }
}
