-- What all replays with a carrier share. Whoever holds the lock of a replay's row may change its other rows.

-- name: replays.take
-- plan: any
-- After an outage every instance looks silent, so only one that has been heard for as long may judge.
update {schema}.redrive
set carrier = :instance, term = term + 1, former_carriers = array_remove(former_carriers || carrier, null)
where id = any (array(
  select id from {schema}.redrive r
  where id = any (:active::bigint[]) and kind = any (:kinds::text[]) and state in ('planned', 'canary', 'running')
    and version = :version::text and carrier is distinct from :instance::uuid
    and not exists (
      select from {schema}.instance
      where id = r.carrier and version = r.version
        and greatest(seen_at, (select steady_since from {schema}.instance where id = :instance::uuid))
            > now() - :silence * interval '1 millisecond')
  for update skip locked))

-- name: replays.carried
-- The lock waits for a step whose answer was lost, and that may yet commit. A former carrier has died
-- if it is still silent: one that left in good order has no row, and one that only stalled is back.
select *, (select count(*) from {schema}.instance
           where id = any (r.former_carriers) and seen_at < now() - :silence * interval '1 millisecond') as deaths
from {schema}.redrive r
where id = any (:active::bigint[]) and carrier = :instance and state in ('planned', 'canary', 'running')
order by id
for update of r

-- name: replays.cursors
select topic, partition, next_offset, end_offset from {schema}.replay_cursor
where redrive_id = :redrive order by topic, partition

-- name: replays.lock_carried
select *, clock_timestamp() as now, former_carriers <> '{}' as has_former_carriers from {schema}.redrive
where id = :redrive and carrier = :instance and state in ('planned', 'canary', 'running')
for update

-- name: replays.set_cursor
insert into {schema}.replay_cursor (redrive_id, topic, partition, next_offset, end_offset)
values (:redrive, :topic, :partition, :next, :end)
on conflict (redrive_id, topic, partition) do update set next_offset = :next, end_offset = :end

-- name: replays.set_cautions
update {schema}.redrive set cautions = :cautions::text[] where id = :redrive

-- name: replays.estimate_total
-- Offsets that no record has, such as a transaction's markers, count until they have been read.
update {schema}.redrive
set total = processed + failed + skipped + cardinality(in_flight)
  + case when state = 'finished' then 0 else (
      select coalesce(sum(end_offset - next_offset), 0) from {schema}.replay_cursor where redrive_id = :redrive) end
where id = :redrive

-- name: replays.add_results
update {schema}.redrive
set processed = processed + :processed, failed = failed + :failed, skipped = skipped + :skipped,
    fed_through = fed_through + :processed + :failed + :skipped, former_carriers = '{}', moved_at = clock_timestamp()
where id = :redrive
returning processed + failed + skipped >= total as all_counted

-- name: replays.add_count
insert into {schema}.replay_count as c (redrive_id, what, name, count) values (:redrive, :what, :name, :count)
on conflict (redrive_id, what, name) do update set count = c.count + excluded.count

-- name: replays.set_audit
update {schema}.redrive set audit_id = :audit where id = :redrive

-- name: replays.follow_version
-- plan: any
-- Gives those that the newest version cannot go on with. All but a rehearsal move to that version.
with newest as (
  select version, replays from {schema}.instance
  where consumer_id = :consumer and ordering is not null and version = {schema}.newest_version(:consumer)
), running as (
  select id, kind, version, exists (select from newest where kind = any (replays)) as able
  from {schema}.redrive
  where id = any (:active::bigint[]) and state in ('canary', 'running')
    and exists (select from newest)
    and not exists (select from newest where version = redrive.version and kind = any (replays))
  for update skip locked
), moved as (
  update {schema}.redrive r
  set version = case when r.kind <> 'rehearsal' and able then (select min(version) from newest) else r.version end,
      superseded = r.kind = 'rehearsal'
  from running where r.id = running.id
)
select id, kind from running where kind = 'rehearsal' or not able

-- name: replays.traces
select 'stored' as found, origin_hash as hash, state as standing, null::bigint as digest,
       null::bigint as content_digest, null::bigint as at
from {schema}.message where origin_hash = any (:origins::uuid[])
union all
select 'stored', origin_hash, 'discarded', null, null, null from {schema}.erased where origin_hash = any (:origins::uuid[])
union all
select 'inbox', hash, outcome::text, digest, coalesce(content_digest, digest),
       ceil(1000 * extract(epoch from retained_from))::bigint
from {schema}.inbox_rows(:origins::uuid[] || :claims::uuid[])
union all
select 'edited', origin_hash, null, null, null, null from {schema}.applied_edit where origin_hash = any (:origins::uuid[])
union all
select 'edited', inbox_hash, null, null, null, null from {schema}.applied_edit where inbox_hash = any (:claims::uuid[])
union all
select 'horizon', null, null, null, null,
       ceil(1000 * extract(epoch from greatest(pruned_before, now() - retention)))::bigint
from {schema}.consumer where id = :consumer
union all
-- One that is alive, or was killed, has gone on for a while after its last heartbeat.
select 'other-version', null, null, null, null, ceil(1000 * extract(epoch from max(seen_at)))::bigint
from (select version, seen_at + interval '15 seconds' as seen_at from {schema}.instance where consumer_id = :consumer
      union all
      select version, seen_at from {schema}.departed_version where consumer_id = :consumer) seen
where version is distinct from :version::text

-- name: replays.instances
-- plan: any
-- Those that decide what can be ordered. One of schema 1 counts for as long as it has a row, since it may
-- only be frozen.
select name, version, replays, version = {schema}.newest_version(:consumer) as is_newest
from {schema}.instance
where consumer_id = :consumer and (seen_at > now() - interval '15 seconds' or version is null)
order by name

-- name: replays.known_since
-- plan: any
select greatest(pruned_before, now() - retention) as known_since, now() as now,
       ordering = 'key-blocking' and exists (
         select from {schema}.message where consumer_id = :consumer and state = 'dead') as has_blocked_keys
from {schema}.consumer where id = :consumer

-- name: replays.set_range
update {schema}.redrive
set since = :since, until = :until, key = :key, repairs = :repairs, publishes = :publishes
where id = :redrive

-- name: replays.report
select since, until, repairs, cautions, coalesce((select count from {schema}.audit where id = r.audit_id), 0) as changed
from {schema}.redrive r where id = :redrive

-- name: replays.counts
select what, name, count from {schema}.replay_count where redrive_id = :redrive order by name

-- name: replays.take_turn
-- plan: any
-- For an order that depends on there being no other. It waits, since an instance that is starting must
-- find the keys held, whoever has ordered the rehearsal.
select pg_advisory_xact_lock(hashtextextended('{schema}.replays', :consumer))

-- name: replays.reprocess_under_way
-- plan: any
select id from {schema}.redrive where consumer_id = :consumer and kind = 'reprocess' and state in ('canary', 'running')
