-- "state > 'dead'" means parked and "state < 'parked'" means dead, here and in messages.sql. With
-- an equality the planner may scan a whole partial index that was empty when last analyzed.

-- name: lock
-- The update never happens, but it locks the row, and it copes with a concurrent delete.
insert into {schema}.key (hash, consumer_id)
select hash, :consumer from unnest(:hashes) as hash order by hash
on conflict (hash) do update set lease = null where false

-- name: leases
select hash, lease from {schema}.key where hash = any (:hashes) and lease is not null

-- name: delete_empty
delete from {schema}.key k
where hash = any (:hashes)
  and (select true from {schema}.message m where m.key_hash = k.hash order by m.state, m.id limit 1) is null

-- name: free
update {schema}.key k
set lease = null, read_through = null, due_at = (
  select head.due_at
  from (select id, due_at from {schema}.message
        where key_hash = k.hash and state > 'dead' order by state, id limit 1) head
  where (select ordering <> 'key-blocking' from {schema}.consumer where id = k.consumer_id)
     or head.id < all (select id from {schema}.message
                       where key_hash = k.hash and state < 'parked' order by state, id limit 1))
where hash = any (:hashes)

-- name: lock_due
select hash, lease, read_through from {schema}.key
where consumer_id = :consumer and due_at <= now()
order by due_at
limit :keys
for update skip locked

-- name: lease
update {schema}.key
set lease = :token,
    due_at = now() + :lease * interval '1 millisecond',
    read_through = (cast(:readThrough as bigint[]))[array_position(:hashes, hash)]
where hash = any (:hashes)

-- name: renew
-- Skips a locked row instead of letting it hold up the others; its turn comes again in time.
update {schema}.key set due_at = now() + :lease * interval '1 millisecond'
where hash = any (array(
  select hash from {schema}.key
  where hash = any (:hashes) and lease = any (:tokens)
  for update skip locked))

-- name: next_due
select ceil(1000 * extract(epoch from min(due_at) - clock_timestamp()))
from {schema}.key where consumer_id = :consumer and due_at is not null

-- name: reconsider
update {schema}.key set due_at = now() where consumer_id = :consumer and due_at is null
