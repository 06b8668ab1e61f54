package dev.backstop.examples.demo;

import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** What was sent and what was booked. The ledger has no unique constraint to hide a duplicate. */
final class Books {
  private final Jdbi jdbi;

  /** The fate of one consumer's distinct messages. */
  record Reconciliation(long distinct, long booked, long deadLetters, long missing, long doubled) {
    boolean balances() {
      return missing == 0 && doubled == 0 && booked + deadLetters == distinct;
    }
  }

  Books(String url) {
    jdbi = Jdbi.create(url);
    jdbi.useHandle(
        handle -> {
          handle.execute("create table sent (consumer text, payload bytea)");
          handle.execute(
              "create table ledger (consumer text, id text, account text not null, cents bigint, fee int, receipt text, payload bytea)");
        });
  }

  void recordSent(String consumer, List<String> payloads) {
    jdbi.useHandle(
        handle ->
            handle
                .createUpdate(
                    "insert into sent select :consumer, convert_to(unnest(:payloads), 'utf8')")
                .bind("consumer", consumer)
                .bindArray("payloads", String.class, payloads)
                .execute());
  }

  Reconciliation reconcile(String consumer) {
    return jdbi.withHandle(
        handle ->
            handle
                .createQuery(
                    """
            with fate as (
              select sum(booked) as booked, sum(dead) as dead
              from (select payload, 0 as booked, 0 as dead from sent where consumer = :consumer
                    union all
                    select payload, 1, 0 from ledger where consumer = :consumer
                    union all
                    select m.payload, 0, 1
                    from backstop.message m join backstop.consumer c on c.id = m.consumer_id
                    where c.name = :consumer and m.state = 'dead') seen
              group by payload)
            select (select count(distinct payload) from sent where consumer = :consumer),
                   count(*) filter (where booked > 0),
                   count(*) filter (where dead > 0),
                   count(*) filter (where booked = 0 and dead = 0),
                   (select count(*) - count(distinct id) from ledger where consumer = :consumer)
            from fate""")
                .bind("consumer", consumer)
                .map(
                    (row, context) ->
                        new Reconciliation(
                            row.getLong(1),
                            row.getLong(2),
                            row.getLong(3),
                            row.getLong(4),
                            row.getLong(5)))
                .one());
  }
}
