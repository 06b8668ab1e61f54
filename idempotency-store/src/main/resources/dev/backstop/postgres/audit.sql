-- name: audit.record
-- plan: any
insert into {schema}.audit (consumer_id, operator, action, detail, count, reason, redrive_id)
values (:consumer, :operator, :action, :detail, :count, :reason, :redrive::bigint)
returning id

-- name: audit.record_batch
with counted as (
  update {schema}.audit set count = count + cardinality(:ids::bigint[]) where id = :audit
)
insert into {schema}.audit_batch (audit_id, first_id, last_id, message_ids)
select :audit, min(id), max(id), array_agg(id) from unnest(:ids::bigint[]) id

-- name: audit.page
-- plan: scan
select a.*, c.name as consumer
from {schema}.audit a
join {schema}.consumer c on c.id = a.consumer_id
where a.id < :before
  and (:consumer::integer is null or a.consumer_id = :consumer::integer)
order by a.id desc
limit :limit

-- name: audit.of_dead_letter
-- plan: scan
select a.*, c.name as consumer
from {schema}.audit a
join {schema}.consumer c on c.id = a.consumer_id
where a.id in (
  select audit_id from {schema}.audit_batch
  where :id between first_id and last_id and :id = any (message_ids)
  union all
  select r.id from {schema}.audit r
  where r.action = 'redrive'
    and (select state from {schema}.redrive_item
         where redrive_id = r.redrive_id and message_id = :id) <> 'pending')
order by a.id desc
