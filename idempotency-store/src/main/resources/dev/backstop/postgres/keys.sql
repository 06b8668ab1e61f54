-- Two habits, here and in the other files, keep a lookup on the index that was made for it whatever
-- the statistics say:
--
--   state = (select 'parked')
--     The subquery hides the value from the planner. If it saw the value, it could read the whole
--     of an index of all parked messages, or all dead letters, that was empty when last analyzed.
--   key_hash = any (array[...]) ... order by key_hash, id
--     Only the index by key has this order. After a plain "=" the order is just that of the ids,
--     and the planner could walk through every id in the hope of meeting the key soon.

-- name: keys.lock
-- The update never happens, but it locks the row, and it copes with a concurrent delete.
insert into {schema}.key (hash, consumer_id)
select hash, :consumer from unnest(:hashes::uuid[]) as hash order by hash
on conflict (hash) do update set lease = null where false

-- name: keys.leases
select hash, lease from {schema}.key where hash = any (:hashes::uuid[]) and lease is not null

-- name: keys.delete_empty
delete from {schema}.key k
where hash = any (:hashes::uuid[])
  and (select true from {schema}.message m where m.key_hash = k.hash order by m.state, m.id limit 1) is null

-- name: keys.free
-- While vacuum is blocked, searches pass over earlier due times, so no key goes back to one.
update {schema}.key k
set lease = null, read_through = null, due_at = (
  select greatest(head.due_at, case when :vacuumBlocked then least(k.due_at, now()) end)
  from (select id, due_at from {schema}.message
        where key_hash = any (array[k.hash]) and state = (select 'parked')
        order by key_hash, id limit 1) head
  where (select ordering <> 'key-blocking' from {schema}.consumer where id = k.consumer_id)
     or head.id < all (select id from {schema}.message
                       where key_hash = any (array[k.hash]) and state = (select 'dead')
                       order by key_hash, id limit 1))
where hash = any (:hashes::uuid[])

-- name: keys.lock_due
select hash, lease, read_through from {schema}.key k
where consumer_id = :consumer and due_at between coalesce(:from::timestamptz, '-infinity') and now()
  and (select {schema}.may_run(:sources::text[], consumer_id, origin, risks)
              and (redrive_id is null or not {schema}.is_for_other_version(redrive_id, :version::text))
       from {schema}.message
       where key_hash = any (array[k.hash]) and state = (select 'parked')
       order by key_hash, id limit 1) is not false
order by due_at
limit :keys
for update skip locked

-- name: keys.lease
update {schema}.key
set lease = :token, held_by = null,
    due_at = now() + :lease * interval '1 millisecond',
    read_through = (:readThrough::bigint[])[array_position(:hashes::uuid[], hash)]
where hash = any (:hashes::uuid[])

-- name: keys.renew
-- Skips a locked row instead of letting it hold up the others; its turn comes again in time.
update {schema}.key set due_at = now() + :lease * interval '1 millisecond'
where hash = any (array(
  select hash from {schema}.key
  where hash = any (:hashes::uuid[]) and lease = any (:tokens::uuid[])
  for update skip locked))

-- name: keys.next_due
-- A transaction that has not committed yet may make a key due as of its start, hence the second.
select ceil(1000 * extract(epoch from due_at - clock_timestamp())) as due_in,
       least(due_at, now() - interval '1 second') as none_before,
       clock_timestamp() as now
from (select) one
left join (
  select due_at from {schema}.key k
  where consumer_id = :consumer
    and due_at between coalesce(:from::timestamptz, '-infinity') and now() + interval '1.5 seconds'
    and (select {schema}.may_run(:sources::text[], consumer_id, origin, risks)
                and (redrive_id is null or not {schema}.is_for_other_version(redrive_id, :version::text))
         from {schema}.message
         where key_hash = any (array[k.hash]) and state = (select 'parked')
         order by key_hash, id limit 1) is not false
  order by due_at
  limit 1) first on true

-- name: keys.what_holds_back
-- plan: any
select ordering = 'key-blocking' as blocking,
       array(select id from {schema}.redrive
             where consumer_id = :consumer and holds_keys and state in ('canary', 'running')) as redrives
from {schema}.consumer where id = :consumer

-- name: keys.unblock
-- plan: scan
-- Makes due the keys that dead letters blocked under an earlier ordering. It is repeated for a while
-- after the change, since a transaction that began before it may still block one.
update {schema}.key set due_at = now()
where hash = any (array(
  select hash from {schema}.key
  where consumer_id = :consumer and due_at is null
    and hash in (select key_hash from {schema}.message where consumer_id = :consumer and state = 'parked')
    and (select ordering <> 'key-blocking' and ordering_changed_at > now() - interval '10 minutes'
         from {schema}.consumer where id = :consumer)
  for update skip locked))
