-- name: record
insert into {schema}.audit (consumer_id, operator, action, detail, count, reason, redrive_id)
values (:consumer, :operator, :action, :detail, :count, :reason, cast(:redrive as bigint))
returning id

-- name: record-batch
with counted as (
  update {schema}.audit set count = count + cardinality(:ids) where id = :audit
)
insert into {schema}.audit_batch (audit_id, first_id, last_id, message_ids)
select :audit, min(id), max(id), array_agg(id) from unnest(:ids) id

-- name: audit
select a.*, c.name as consumer
from {schema}.audit a
join {schema}.consumer c on c.id = a.consumer_id
where a.id < :before
  and (cast(:consumer as integer) is null or a.consumer_id = cast(:consumer as integer))
order by a.id desc
limit :limit

-- name: audit-of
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
