-- name: depth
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
order by c.name

-- name: status
select c.name as consumer, c.ordering, c.paused_because, p.*, o.*,
       (select count(*) from {schema}.key where consumer_id = c.id and due_at is not null)
       + (select count(*) from {schema}.key
          where c.ordering = 'key-blocking' and consumer_id = c.id and due_at is null) as held_keys
from {schema}.consumer c
cross join lateral (
  select count(*) as parked, 
         extract(epoch from now() - min(stored_at)) as oldest_parked
  from {schema}.message where consumer_id = c.id and state = 'parked'
) p
cross join lateral (
  select count(*) filter (where set_aside_at is null) as outbox_pending,
         extract(epoch from now() - min(stored_at) filter (where set_aside_at is null)) as outbox_lag,
         count(set_aside_at) as outbox_set_aside
  from {schema}.outbox where consumer_id = c.id
) o
order by c.name

-- name: live-instances
select i.name, i.started_at, i.seen_at, i.paused_because
from {schema}.instance i
join {schema}.consumer c on c.id = i.consumer_id
where c.name = :consumer and i.seen_at > now() - interval '15 seconds'
order by i.started_at, i.name

-- name: groups
-- One pass, into as many rows as there are distinct judgements of each cause.
select g.*, c.name as consumer, e.kind, e.summary, e.reason
from (
  select m.consumer_id, m.cause, m.verdict, m.open_risks, m.needs_fix, count(*) as count,
         min(m.failed_at) as first_seen, max(m.failed_at) as last_seen, max(m.id) as example_id
  from {schema}.judged_message m
  where {filter}
  group by 1, 2, 3, 4, 5
) g
join {schema}.consumer c on c.id = g.consumer_id
join {schema}.message e on e.id = g.example_id

-- name: count-capped
select count(*) from {schema}.judged_message m where {filter} and m.redrives > 0 and m.capped

-- name: trend
select m.cause,
       least(floor((extract(epoch from m.failed_at) * 1000 - :start) / :bucket), :buckets - 1) as bucket,
       count(*) as count
from {schema}.judged_message m
where {filter} and m.failed_at >= to_timestamp(:start / 1000.0)
group by 1, 2
