package dev.backstop.postgres.internal.triage;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.Query;

/** A message that is about to be changed, and the key row that guards it. */
record Candidate(long id, UUID keyHash, int consumerId) {
  static List<Candidate> from(Query query) {
    return query
        .map(
            (row, ctx) ->
                new Candidate(
                    row.getLong("id"),
                    row.getObject("key_hash", UUID.class),
                    row.getInt("consumer_id")))
        .list();
  }

  static List<Long> ids(List<Candidate> candidates) {
    return candidates.stream().map(Candidate::id).toList();
  }

  static Set<UUID> keys(List<Candidate> candidates) {
    return candidates.stream().map(Candidate::keyHash).collect(Collectors.toSet());
  }
}
