-- name: redrives.create
insert into {schema}.redrive (consumer_id, operator, filter, max_messages, rate, canary, holds_keys)
values (:consumer, :operator, :filter, :limit::bigint, :rate::double precision, :canary, :holdsKeys)
returning id

-- name: redrives.set_total
update {schema}.redrive set total = :total where id = :redrive

-- name: redrives.delete
delete from {schema}.redrive where id = :redrive

-- name: redrives.lock
select consumer_id, state, filter, total, started_at,
       planned_at < now() - interval '1 hour' as expired
from {schema}.redrive where id = :redrive for update

-- name: redrives.confirm
update {schema}.redrive
set state = case when canary > 0 then 'canary' else 'running' end, operator = :operator,
    reason = :reason, started_at = now(), next_feed_at = now(), moved_at = now()
where id = :redrive

-- name: redrives.end
update {schema}.redrive set state = :state, ended_at = now(), stopped_because = :because
where id = :redrive

-- name: redrives.read
-- plan: scan
-- Adds the results that came in since the redrive was last fed.
select r.id, c.name as consumer, c.paused_because, r.state, r.operator, r.reason, r.filter,
       r.max_messages, r.rate, r.canary, r.holds_keys, r.total, r.processed + f.processed as processed,
       r.failed + f.failed as failed, r.skipped + f.skipped as skipped, f.in_flight,
       coalesce(r.started_at, r.planned_at) as started_at, r.ended_at, r.stopped_because
from (
  select * from {schema}.redrive
  where (id = :redrive::bigint or :redrive::bigint is null and started_at is not null)
    and (:consumer::integer is null or consumer_id = :consumer::integer)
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
