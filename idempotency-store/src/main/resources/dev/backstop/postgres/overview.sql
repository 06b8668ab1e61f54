-- name: overview.now
-- plan: any
select now()

-- name: overview.consumers
select id, name, ordering, former_names, outbox_token is not null as is_outbox from {schema}.consumer order by name

-- name: overview.depth
-- plan: scan
select c.name as consumer, d.*
from {schema}.consumer c
cross join lateral (
  select count(*) filter (where verdict = 'safe') as safe,
         count(*) filter (where verdict = 'needs-fix') as needs_fix,
         count(*) filter (where verdict = 'unsafe') as unsafe,
         extract(epoch from now() - min(failed_at)) as oldest
  -- `offset 0` computes each verdict once, not once for each count.
  from (select verdict, failed_at from {schema}.judged_message
        where consumer_id = c.id and state = 'dead' offset 0) m
) d
where c.retired_at is null and c.outbox_token is null
order by c.name

-- name: overview.status
-- plan: scan
select c.name as consumer, c.ordering, c.paused_because, c.outbox_token is not null as is_outbox, p.*, o.*,
       coalesce(c.intake_paused_because, (select min(value) from jsonb_each_text(c.share_pauses)))
         as intake_paused_because,
       (select count(*) from {schema}.key where consumer_id = c.id and due_at is not null)
       + case when c.ordering = 'key-blocking'
              then (select count(*) from {schema}.key where consumer_id = c.id and due_at is null)
              else (select count(*) from {schema}.key where consumer_id = c.id and due_at is null and held_by is not null)
         end as held_keys
from {schema}.consumer c
cross join lateral (
  -- As in upkeep.parked, a message is not late before its key's deferral has ended.
  select count(*) as parked,
         extract(epoch from now() - coalesce(
           (select min(least(now(), greatest(m.stored_at, k.deferred_until)))
            from {schema}.message m left join {schema}.key k on k.hash = m.key_hash
            where m.consumer_id = c.id and m.state = 'parked'
              and exists (select from {schema}.key where consumer_id = c.id and deferred_until is not null)),
           min(stored_at))) as oldest_parked
  from {schema}.message where consumer_id = c.id and state = 'parked'
) p
cross join lateral (
  select count(*) filter (where set_aside_at is null) as outbox_pending,
         extract(epoch from now() - min(stored_at) filter (where set_aside_at is null)) as outbox_lag,
         count(set_aside_at) as outbox_set_aside
  -- In one snapshot, so that a timer which the relay is moving counts once.
  from (select stored_at, set_aside_at from {schema}.outbox where consumer_id = c.id
        union all
        select greatest(due_at, stored_at), null from {schema}.timer
        where consumer_id = c.id and due_at <= now()) unsent
) o
where c.retired_at is null
order by c.name

-- name: overview.timers
-- plan: scan
select destination, count(*), min(due_at) as next_due_at, max(due_at) as last_due_at
from {schema}.timer
where consumer_id = (select id from {schema}.consumer where name = :consumer) and due_at > now()
group by destination
order by destination

-- name: overview.unread_sources
-- plan: any
-- What the consumer once read and no live instance does. With none alive, that tells nobody anything.
select source from {schema}.consumer c, unnest(sources) as source
where c.name = :consumer and not {schema}.is_read(c.id, source)
  and exists (select from {schema}.instance where consumer_id = c.id and seen_at > now() - interval '15 seconds')

-- name: overview.unread_messages
-- plan: scan
select {schema}.source_of(origin) as source, count(*) filter (where state = 'parked') as parked,
       count(*) filter (where state = 'dead') as dead_letters
from {schema}.message
where consumer_id = (select id from {schema}.consumer where name = :consumer)
  and {schema}.source_of(origin) = any (:unread::text[]) and 'imported' <> all (risks)
group by 1
order by 1

-- name: overview.live_instances
select i.name, i.started_at, i.seen_at, i.paused_because, nullif(i.version, '') as version, i.slowed_because,
       i.version is null as needs_upgrade, signal.outage_signal
from {schema}.instance i
join {schema}.consumer c on c.id = i.consumer_id
cross join lateral (
  -- One that cannot write its heartbeat holds a lock instead: see upkeep.signal_outage.
  select max(objid::bigint) as outage_signal from pg_locks
  where i.seen_at < now() - interval '2 seconds' and locktype = 'advisory' and objsubid = 2
    and classid::bigint = ('x' || left(i.id::text, 7))::bit(28)::integer) signal
where c.name = :consumer and (i.seen_at > now() - interval '15 seconds' or signal.outage_signal is not null)
order by i.started_at, i.name
