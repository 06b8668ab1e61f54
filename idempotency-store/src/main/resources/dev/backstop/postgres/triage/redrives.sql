-- name: consumers-matched
select c.name from {schema}.consumer c
where exists (select from {schema}.judged_message m where m.consumer_id = c.id and {filter})
order by c.name

-- name: create-redrive
insert into {schema}.redrive (consumer_id, operator, filter, max_messages, rate, canary)
values (:consumer, :operator, :filter, cast(:limit as bigint), cast(:rate as double precision), :canary)
returning id

-- name: obstacles
-- The first obstacle of each matching dead letter; null if it has none.
select m.id, m.key_hash, m.redrives,
       coalesce(m.open_risks[1], nullif(m.verdict, 'safe'), case when m.capped then 'capped' end) as obstacle
from {schema}.judged_message m
where {filter}

-- name: dry-run
select obstacle, count(*) as count from ({obstacles}) judged group by 1

-- name: select-items
-- One statement, so that the counts shown and the set replayed come from one snapshot.
-- The oldest make the canary. After it, a key's messages go eight at a time: enough to share the
-- cost of its row, and too few for one bad key's turn to stop the redrive.
with judged as ({obstacles}), selected as (
  select id, key_hash, redrives, row_number() over (order by id) <= :canary as canary
  from judged where obstacle is null
  order by id
  limit cast(:limit as bigint)
), ranked as (
  select *, (row_number() over (partition by key_hash order by id) - 1) / 8 as turn from selected
), timed as (
  select *, case when canary then 0 else min(id) over (partition by key_hash, turn) end as turn_at
  from ranked
), items as (
  insert into {schema}.redrive_item (redrive_id, message_id, place, key_hash, redrives)
  select :redrive, id, row_number() over (order by turn_at, id), key_hash, redrives from timed
)
select obstacle, count(*) as count from judged group by 1

-- name: set-total
update {schema}.redrive set total = :total where id = :redrive

-- name: delete-redrive
delete from {schema}.redrive where id = :redrive

-- name: lock-redrive
select consumer_id, state, filter, total, started_at,
       planned_at < now() - interval '1 hour' as expired
from {schema}.redrive where id = :redrive for update

-- name: confirm
update {schema}.redrive
set state = case when canary > 0 then 'canary' else 'running' end, operator = :operator,
    reason = :reason, started_at = now(), next_feed_at = now(), moved_at = now()
where id = :redrive

-- name: end-redrive
update {schema}.redrive set state = :state, ended_at = now(), stopped_because = :because
where id = :redrive

-- name: redrives
-- Adds the results that came in since the redrive was last fed.
select r.id, c.name as consumer, c.paused_because, r.state, r.operator, r.reason, r.filter,
       r.max_messages, r.rate, r.canary, r.total, r.processed + f.processed as processed,
       r.failed + f.failed as failed, r.skipped + f.skipped as skipped, f.in_flight,
       coalesce(r.started_at, r.planned_at) as started_at, r.ended_at, r.stopped_because
from (
  select * from {schema}.redrive
  where (id = cast(:redrive as bigint) or cast(:redrive as bigint) is null and started_at is not null)
    and (cast(:consumer as integer) is null or consumer_id = cast(:consumer as integer))
  order by id desc
  limit :limit
) r
join {schema}.consumer c on c.id = r.consumer_id
cross join lateral (
  select count(*) filter (where state = 'processed') as processed,
         count(*) filter (where state = 'failed') as failed,
         count(*) filter (where state = 'skipped') as skipped,
         count(*) filter (where state = 'pending') as in_flight
  from {schema}.redrive_item where redrive_id = r.id and message_id = any (r.in_flight)
) f
order by r.id desc
