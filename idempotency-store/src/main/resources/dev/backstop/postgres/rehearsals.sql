-- The top of keys.sql explains "state = (select 'dead')".

-- name: rehearsals.plan_items
-- plan: scan
-- A key's dead letters follow each other, since they share a transaction.
insert into {schema}.redrive_item (redrive_id, message_id, place, key_hash, redrives)
select :redrive, id, row_number() over (order by first_of_key, id), key_hash, redrives
from (select id, key_hash, redrives, min(id) over (partition by key_hash) as first_of_key
      from {schema}.message join unnest(:ids::bigint[]) as id using (id) where state = 'dead') letters

-- name: rehearsals.next
-- Gives one more than a page, to show whether the last key goes on.
select * from (
  select i.message_id, i.key_hash as hash, i.place, m.*,
         i.key_hash = (select key_hash from {schema}.redrive_item where redrive_id = :redrive and place = r.fed_through)
           as continues_key,
         coalesce(sum(m.payload_bytes) over (order by i.place rows between unbounded preceding and 1 preceding), 0)
           as bytes_before
  from {schema}.redrive r
  cross join lateral (
    select * from {schema}.redrive_item where redrive_id = r.id and place > r.fed_through order by place limit :limit) i
  left join lateral (
    select id, octet_length(coalesce(edited_payload, payload)) as payload_bytes,
           case when kind = 'crash' or strikes > 0 then 'crash'
                when 'in-doubt' = any (open_risks) then 'in-doubt'
                when not {schema}.may_run(:sources::text[], consumer_id, origin, risks) then 'unread' end as obstacle
    from {schema}.judged_message
    where id = i.message_id and state = (select 'dead') and redrives = i.redrives offset 0) m on true
  where r.id = :redrive
) page
order by place

-- name: rehearsals.finish_item
update {schema}.redrive_item set state = :state, cause = :cause, because = :because
where redrive_id = :redrive and message_id = :id and state = 'pending'

-- name: rehearsals.needing_fix
-- One that has run since the plan was made has failed anew.
select m.id, m.key_hash, m.consumer_id
from {schema}.redrive_item i
cross join lateral (
  select id, key_hash, consumer_id from {schema}.message
  where id = i.message_id and state = (select 'dead') and needs_fix and redrives = i.redrives offset 0) m
where i.redrive_id = :redrive and i.message_id = any (:ids::bigint[])

-- name: rehearsals.groups
-- plan: scan
select state, cause, because, count(*) as count, min(message_id) as example_id
from {schema}.redrive_item where redrive_id = :redrive and state in ('failed', 'skipped')
group by 1, 2, 3
order by count desc, example_id
limit 1000

-- name: rehearsals.written_rows
-- plan: any
-- These include earlier transactions that the server has yet to report, so only differences mean anything.
-- It runs among the handler's statements, under whatever search path they have set.
select coalesce(pg_catalog.pg_partition_root(oid), oid)::pg_catalog.regclass::text as name, inserted, updated, deleted
from (select oid, pg_catalog.pg_stat_get_xact_tuples_inserted(oid) as inserted,
             pg_catalog.pg_stat_get_xact_tuples_updated(oid) as updated,
             pg_catalog.pg_stat_get_xact_tuples_deleted(oid) as deleted
      from pg_catalog.pg_class where oid >= 16384 and relkind = 'r' and relpersistence <> 't' offset 0) tables
where inserted + updated + deleted > 0

-- name: rehearsals.is_in_the_way
-- plan: any
select exists (select from pg_catalog.pg_locks
               where case when not granted then pg_catalog.pg_backend_pid() = any (pg_catalog.pg_blocking_pids(pid)) end)
