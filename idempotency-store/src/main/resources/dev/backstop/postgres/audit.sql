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

-- name: audit.rights
-- plan: any
-- Asked first, because a refused insert would fill the server's log, and on a standby would look
-- like a failover. A standby's transactions are all read-only.
select current_setting('transaction_read_only') = 'off'
         and has_table_privilege('{schema}.audit', 'insert') as may_insert,
       has_column_privilege('{schema}.audit', 'count', 'update') as may_update

-- name: audit.record_reading
-- plan: any
-- Needs no right to update, so that a role which can change nothing can still be recorded.
with entry as (
  insert into {schema}.audit (consumer_id, operator, action, detail, count, reason)
  values (:consumer, :operator, :action, :detail, cardinality(:ids::bigint[]), :reason)
  returning id
)
insert into {schema}.audit_batch (audit_id, first_id, last_id, message_ids)
select (select id from entry), min(id), max(id), array_agg(id) from unnest(:ids::bigint[]) id
returning audit_id

-- name: audit.record_search
-- plan: any
insert into {schema}.audit (consumer_id, operator, action, detail, count, reason)
select id, :operator, :action, :detail, 0, :reason
from {schema}.consumer
where (:name::text is null or name = :name::text) and outbox_token is null
order by id

-- name: audit.stored_messages
select id, key_hash, consumer_id from {schema}.message where id = any (:ids::bigint[])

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
