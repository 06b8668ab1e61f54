-- name: redrives.create
insert into {schema}.redrive (consumer_id, kind, version, operator, filter, max_messages, rate, canary, holds_keys)
values (:consumer, :kind, :version, :operator, :filter, :limit::bigint, :rate::double precision, :canary, :holdsKeys)
returning id

-- name: redrives.set_total
update {schema}.redrive set total = :total where id = :redrive

-- name: redrives.delete
with cursors as (delete from {schema}.replay_cursor where redrive_id = :redrive)
delete from {schema}.redrive where id = :redrive

-- name: redrives.lock
select consumer_id, kind, state, started_at,
       planned_at < now() - interval '1 hour' as expired
from {schema}.redrive where id = :redrive for update

-- name: redrives.confirm
update {schema}.redrive
set state = case when canary > 0 then 'canary' else 'running' end, operator = :operator,
    reason = :reason, started_at = now(), next_feed_at = now(), moved_at = now()
where id = :redrive
returning consumer_id, kind, filter, total

-- name: redrives.end
with ended as (
  update {schema}.redrive set state = :state, ended_at = now(), stopped_because = :because, key = null
  where id = :redrive
  returning consumer_id, kind
)
update {schema}.consumer set intake_held_until = null
where id = (select consumer_id from ended where kind = 'reprocess') and intake_held_until is not null

-- name: redrives.audit_stop
-- A plan that is refused has changed nothing.
insert into {schema}.audit (consumer_id, operator, action, detail, count, reason, redrive_id)
select consumer_id, :operator, 'stop', kind || '=' || id,
       greatest(0, total - processed - failed - skipped - cardinality(in_flight)), :because, id
from {schema}.redrive where id = :redrive and started_at is not null

-- name: redrives.read
-- plan: scan
-- Adds the results that came in since the redrive was last fed.
select r.id, c.name as consumer, c.paused_because, r.state, r.operator, r.reason, r.filter,
       r.max_messages, r.rate, r.canary, r.holds_keys, r.total, r.processed + f.processed as processed,
       r.failed + f.failed as failed, r.skipped + f.skipped as skipped, f.in_flight,
       coalesce(r.started_at, r.planned_at) as started_at, r.ended_at, r.stopped_because,
       r.kind, nullif(r.version, '') as version
from (
  select * from {schema}.redrive
  where (id = :redrive::bigint or :redrive::bigint is null and started_at is not null and (kind = 'redrive' or :anyKind))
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
