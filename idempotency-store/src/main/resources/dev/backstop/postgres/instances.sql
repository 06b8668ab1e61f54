-- name: instances.add_consumer
-- plan: any
-- Changes nothing for a known consumer: an instance's settings count only from its first heartbeat.
insert into {schema}.consumer (name, ordering, when_overtaken, retention, replay_window, max_redrives)
select :name::text, :ordering::text, :whenOvertaken::text, :retention * interval '1 millisecond',
       :replayWindow * interval '1 millisecond', :maxRedrives
where not exists (select from {schema}.consumer where name = :name)
on conflict (name) do nothing

-- name: instances.find_consumer
-- plan: any
select id, ordering, coalesce(former_names[1], name) as first_name, clock_timestamp() as now
from {schema}.consumer where name = :name

-- name: instances.parked_without_order
-- plan: scan
select count(*) from {schema}.message
where consumer_id = :consumer and state = 'parked' and key is not null and key_hash = origin_hash

-- name: instances.heartbeat
-- plan: any
insert into {schema}.instance as i
  (id, consumer_id, name, paused_because, ordering, when_overtaken, retention, replay_window, max_redrives,
   sources, identifies_by_origin, opens_envelopes, version, slowed_because, key_id, replays)
values (:id, :consumer, :name, :pausedBecause, :ordering, :whenOvertaken, :retention * interval '1 millisecond',
        :replayWindow * interval '1 millisecond', :maxRedrives, :sources::text[], :identifiesByOrigin,
        :opensEnvelopes, :version, :slowedBecause::text[], :keyId, :replays::text[])
on conflict (id) do update
set seen_at = now(), paused_because = excluded.paused_because, ordering = excluded.ordering,
    slowed_because = excluded.slowed_because, key_id = excluded.key_id,
    -- A pattern's may be many, and a large value is written anew unless it is the old one itself.
    sources = case when i.sources = excluded.sources then i.sources else excluded.sources end,
    steady_since = case when i.seen_at > now() - interval '5 seconds' then i.steady_since else now() end
returning steady_since < now() - interval '15 seconds' as steady,
          (select key_check from {schema}.consumer where id = i.consumer_id) as key_check

-- name: instances.discount_silent
-- plan: any
update {schema}.instance set ordering = null
where id = any (array(
  select id from {schema}.instance
  where consumer_id = :consumer and ordering is not null and seen_at < now() - interval '15 seconds'
  for update skip locked))

-- name: instances.settings
-- plan: any
-- The settings in force, and those of each instance that counts. One that identifies by origin counts
-- for that as long as it has a row: it may be frozen in mid-handler, and commit when it wakes.
select true as in_force, ordering, when_overtaken, 1000 * extract(epoch from retention) as retention,
       1000 * extract(epoch from replay_window) as replay_window, max_redrives, sources,
       unordered_until = 'infinity' as unordered,
       exists (select from {schema}.instance where consumer_id = :consumer and identifies_by_origin)
         as identifies_by_origin
from {schema}.consumer where id = :consumer
union all
select false, ordering, when_overtaken, 1000 * extract(epoch from retention),
       1000 * extract(epoch from replay_window), max_redrives, sources, ordering = 'none', identifies_by_origin
from {schema}.instance where consumer_id = :consumer and ordering is not null

-- name: instances.lock_consumer
-- plan: any
select id from {schema}.consumer where id = :consumer for no key update

-- name: instances.apply_settings
-- plan: any
update {schema}.consumer
set ordering = :ordering, when_overtaken = :whenOvertaken, retention = :retention * interval '1 millisecond',
    replay_window = :replayWindow * interval '1 millisecond', max_redrives = :maxRedrives,
    sources = :sources::text[],
    ordering_changed_at = case when ordering = :ordering then ordering_changed_at else now() end,
    unordered_until = case when :unordered then 'infinity' else least(unordered_until, now()) end
where id = :consumer

-- name: instances.leave
-- plan: any
with gone as (delete from {schema}.instance where id = :id returning consumer_id, version)
insert into {schema}.departed_version as d
select consumer_id, version, now() from gone where version is not null group by 1, 2 order by 1, 2
on conflict (consumer_id, version) do update set seen_at = greatest(d.seen_at, excluded.seen_at)

-- name: instances.forget
-- plan: any
with gone as (
  delete from {schema}.instance where id = any (array(
    select id from {schema}.instance where seen_at < now() - interval '1 hour' for update skip locked))
  returning consumer_id, version, seen_at
)
insert into {schema}.departed_version as d
select consumer_id, version, max(seen_at) from gone where version is not null group by 1, 2 order by 1, 2
on conflict (consumer_id, version) do update set seen_at = greatest(d.seen_at, excluded.seen_at)

-- name: instances.of_first_release
-- plan: any
select name from {schema}.instance
where consumer_id = :consumer and version is null and seen_at > now() - interval '15 seconds'
order by name
limit 1
