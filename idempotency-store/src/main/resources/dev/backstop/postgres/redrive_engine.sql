-- The top of keys.sql explains "state = (select 'dead')".

-- name: redrive_engine.active
-- A plan needs an instance only to find its range.
select id, kind, state from {schema}.redrive
where consumer_id = :consumer
  and (state in ('canary', 'running') or in_flight <> '{}'
       or state = 'planned' and kind <> 'redrive' and cautions is null and planned_at > now() - interval '1 minute')
order by id

-- name: redrive_engine.take
select r.*, c.paused_because is not null as paused, c.ordering = 'key-blocking' as blocking,
       clock_timestamp() as now, r.former_carriers <> '{}' as has_former_carriers
from {schema}.redrive r
join {schema}.consumer c on c.id = r.consumer_id
where r.id = :redrive
for update of r skip locked

-- name: redrive_engine.let_go_deferred
-- These may wait for days, so the redrive goes on without them. They stay parked, and run when due.
update {schema}.redrive_item set state = 'skipped', because = 'deferred'
where redrive_id = :redrive and state = 'pending' and message_id = any (array(
  select m.id from {schema}.message m
  where m.id = any (:ids::bigint[])
    and (select true from {schema}.key where consumer_id = :consumer and deferred_until is not null limit 1)
    and (select due_at = deferred_until and due_at > now() from {schema}.message
         where key_hash = any (array[m.key_hash]) and state = (select 'parked')
         order by key_hash, id limit 1)))

-- name: redrive_engine.results
select coalesce(array_agg(message_id) filter (where state = 'pending'), '{}') as in_flight,
       count(*) filter (where state = 'processed') as processed,
       count(*) filter (where state = 'failed') as failed,
       count(*) filter (where state = 'skipped') as skipped
from {schema}.redrive_item
where redrive_id = :redrive and message_id = any (:ids::bigint[])

-- name: redrive_engine.next_items
select message_id, place, redrives, key_hash from {schema}.redrive_item
where redrive_id = :redrive and place > :after and state = 'pending'
order by place
limit :limit

-- name: redrive_engine.park_items
-- Under the locks of their keys.
update {schema}.message
set state = 'parked', redrive_id = :redrive, due_at = now(), redrives = redrives + 1,
    waiting_since = null, strikes = least(strikes, 1)
where id = any (array(
  select m.id
  from unnest(:ids::bigint[], :redrives::integer[]) as item (id, redrives)
  cross join lateral (
    select id from {schema}.judged_message
    where id = item.id and redrives = item.redrives and state = (select 'dead') and verdict = 'safe' and not capped
      and ('imported' = any (risks) or {schema}.is_read(consumer_id, {schema}.source_of(origin)))
    offset 0) m))
returning id

-- name: redrive_engine.skip_items
update {schema}.redrive_item
set state = 'skipped', because = coalesce({schema}.why_skipped(message_id, redrives), 'gone')
where redrive_id = :redrive and message_id = any (:ids::bigint[])

-- name: redrive_engine.blocked
-- Under KEY_BLOCKING these would stay in flight until a person dealt with the dead letter ahead.
select m.id, m.key_hash, m.consumer_id
from {schema}.message m
where m.id = any (:ids::bigint[]) and m.redrive_id = :redrive
  and exists (select from {schema}.message d
              where d.key_hash = m.key_hash and d.state = (select 'dead') and d.id + 0 < m.id offset 0)
  and (select lease from {schema}.key where hash = m.key_hash) is null

-- name: redrive_engine.unpark
update {schema}.message set state = 'dead', redrive_id = null, redrives = redrives - 1
where id = any (:ids::bigint[])

-- name: redrive_engine.save_progress
update {schema}.redrive
set state = :state, former_carriers = '{}', processed = :processed, failed = :failed, skipped = :skipped,
    in_flight = :inFlight::bigint[], fed_through = :fedThrough, sample_ran = :sampleRan,
    sample_failed = :sampleFailed, next_feed_at = :nextFeedAt, moved_at = clock_timestamp()
where id = :redrive

-- name: redrive_engine.prune_items
-- An hour after a plan can no longer be confirmed; a retention after a redrive has ended.
with spent as (
  select r.id from {schema}.redrive r
  join {schema}.consumer c on c.id = r.consumer_id
  where r.consumer_id = :consumer and r.in_flight = '{}'
    and (r.started_at is null and r.planned_at < now() - interval '2 hours'
         or r.ended_at < now() - c.retention)
    and exists (select from {schema}.redrive_item where redrive_id = r.id offset 0)
  order by r.id
  limit 1
  for update of r skip locked
)
delete from {schema}.redrive_item
where redrive_id = (select id from spent)
  and message_id = any (array(
    select message_id from {schema}.redrive_item where redrive_id = (select id from spent)
    order by message_id limit :limit))

-- name: redrive_engine.overtaken
-- plan: scan
select m.id, m.key_hash, m.consumer_id
from {schema}.judged_message m
where m.consumer_id = :consumer
  and m.state = 'dead' and m.overtaken and 'overtaken' = any (m.open_risks) and 'in-doubt' <> all (m.open_risks)
  and (select when_overtaken = 'discard' from {schema}.consumer where id = :consumer)
order by m.id
limit :limit

-- name: redrive_engine.still_overtaken
select m.id, m.key_hash, m.consumer_id
from (select * from {schema}.judged_message where id = any (:ids::bigint[]) offset 0) m
where m.state = 'dead' and m.overtaken and 'overtaken' = any (m.open_risks) and 'in-doubt' <> all (m.open_risks)
  and (select when_overtaken = 'discard' from {schema}.consumer where id = :consumer)
