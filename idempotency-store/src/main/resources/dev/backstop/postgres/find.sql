-- Each statement reads a few rows through an index, however many messages are stored.

-- name: find.by_inbox_hash
select id from {schema}.message where inbox_hash = :hash limit :limit

-- name: find.by_origin
-- Kafka reuses offsets, so there may be several.
select id from (
  select id, consumer_id, origin from {schema}.message
  where right(origin, 64) collate "C" = right(:origin::text, 64) offset 0) m
where consumer_id = :consumer and origin = :origin::text
limit :limit

-- name: find.inbox_row
select outcome::text, retained_from from {schema}.inbox_rows(array[:hash::uuid])

-- name: find.limits
-- What keeps the store from knowing of a message.
select 1000 * extract(epoch from retention) as retention,
       (select id from {schema}.message where consumer_id = any (array[c.id]) and state = 'parked'
        order by consumer_id, id limit 1) is not null as has_parked,
       coalesce((select bool_and(identifies_by_origin) from {schema}.instance where consumer_id = c.id), false)
         as identifies_by_origin
from {schema}.consumer c where id = :consumer
