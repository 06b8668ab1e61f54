-- A confirmed redrive holds back the later messages of a key until it has fed the key's dead letters.
-- The top of keys.sql explains "state = (select 'dead')" and "key_hash = any (array[...])".

-- name: holds.redrives
select id, exists (select from {schema}.key where consumer_id = :consumer and held_by = r.id) as holds_a_message
from {schema}.redrive r
where consumer_id = :consumer and holds_keys and state in ('canary', 'running')

-- name: holds.first_dead_letters
-- For each key and redrive, the first dead letter that the redrive has yet to feed. An automatic rehearsal
-- holds all its keys to its end, when the redrive that follows it takes them over.
select k.hash, r.id as redrive_id, first.id as message_id
from unnest(:hashes::uuid[]) as k (hash)
cross join unnest(:redriveIds::bigint[]) as r (id)
cross join lateral (
  select id from {schema}.message m
  where key_hash = any (array[k.hash]) and state = (select 'dead')
    and (select state = 'pending' or (select kind = 'rehearsal' from {schema}.redrive where id = r.id)
         from {schema}.redrive_item where redrive_id = r.id and message_id = m.id)
  order by key_hash, id limit 1) first

-- name: holds.hold
-- Follows keys.lease. A key with nothing to run gives its lease up again.
update {schema}.key
set held_by = (:redriveIds::bigint[])[array_position(:hashes::uuid[], hash)],
    lease = case when read_through > 0 then lease end,
    due_at = case when read_through > 0 then due_at end
where hash = any (:hashes::uuid[])

-- name: holds.items_of_held_keys
-- An instance that runs schema 1 would count an item that was fed out of turn twice.
select item.*
from {schema}.key k
cross join lateral (
  select i.message_id, i.place, i.redrives, i.key_hash
  from {schema}.message m
  cross join lateral (select * from {schema}.redrive_item
                      where redrive_id = :redrive and message_id = m.id and state = 'pending' offset 0) i
  where m.key_hash = any (array[k.hash]) and m.state = (select 'dead')
  order by m.key_hash, m.id limit :perKey) item
where k.consumer_id = :consumer and k.held_by = :redrive
  and not exists (select from {schema}.instance
                  where consumer_id = :consumer and version is null and seen_at > now() - interval '15 seconds')
limit :limit

-- name: holds.release
-- Repeated for ever, since a key may be held by a transaction that began before its redrive ended.
update {schema}.key set held_by = null, due_at = coalesce(due_at, now())
where hash = any (array(
  select hash from {schema}.key
  where consumer_id = :consumer and held_by is not null and held_by <> all (:redriveIds::bigint[])
  limit :limit
  for update skip locked))
