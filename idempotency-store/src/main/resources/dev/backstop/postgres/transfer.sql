-- The top of keys.sql explains "state = (select 'dead')".

-- name: transfer.export
-- Gives the first of these messages that are in the state, until their size reaches :bytes.
with page as (
  select m.id,
         coalesce(octet_length(m.payload), 0) + coalesce(octet_length(m.edited_payload), 0)
           + coalesce(octet_length(m.key), 0) + coalesce(octet_length(m.stack_trace), 0)
           + coalesce(octet_length(m.readable_view), 0) + octet_length(m.headers) as size
  from {schema}.message m
  where m.id = any (:ids::bigint[]) and m.state = (select :state::text)
    and m.reprocess_of is null -- it has been applied, and an import would make a new message of it
), fitting as (
  select id from (select id, sum(size) over (order by id) - size as before from page) sized
  where before < :bytes
)
select m.*, (select name from {schema}.consumer where id = m.consumer_id) as consumer,
       (select digest from {schema}.inbox_rows(array[m.inbox_hash]) where m.state = 'dead' or m.redrive_id is not null)
         as digest,
       (select readable_view from {schema}.message where id = m.id) as readable_view,
       (select json_agg(json_build_object(
                 'inboxHash', s.inbox_hash, 'name', s.name, 'state', s.state, 'instance', s.instance,
                 'startedAt', s.started_at, 'deadline', s.deadline,
                 'result', encode(s.result, 'hex')))
        from (
          select * from {schema}.step where inbox_hash = m.inbox_hash
          union all
          select * from {schema}.step
          where origin_hash = m.origin_hash and inbox_hash is distinct from m.inbox_hash) s) as steps
from {schema}.judged_message m
where m.id = any (array(select id from fitting))
order by m.id

-- name: transfer.known_origins
select origin_hash from {schema}.message where origin_hash = any (:origins::uuid[])
union all
select origin_hash from {schema}.erased where origin_hash = any (:origins::uuid[])

-- name: transfer.earlier_imports
select origin_hash from {schema}.message where origin_hash = any (:origins::uuid[])
union all
select origin_hash from {schema}.erased where origin_hash = any (:origins::uuid[])
union all
select hash from {schema}.inbox_rows(:origins::uuid[])

-- name: transfer.claim_imports
insert into {schema}.inbox (hash, digest, consumer_id, outcome)
select hash, digest, consumer_id, 'dead'
from unnest(:hashes::uuid[], :digests::bigint[], :consumers::integer[]) as claim (hash, digest, consumer_id)
order by hash
on conflict do nothing
returning hash, false as restored

-- name: transfer.claim_or_restore_imports
-- A statement of its own, since Citus takes no parameter after "on conflict".
insert into {schema}.inbox as i (hash, digest, consumer_id, outcome)
select hash, digest, consumer_id, 'dead'
from unnest(:hashes::uuid[], :digests::bigint[], :consumers::integer[]) as claim (hash, digest, consumer_id)
order by hash
on conflict (hash) do update set outcome = 'dead', retained_from = excluded.retained_from
  where i.outcome = 'discarded' and i.digest = excluded.digest
returning hash, xmax <> 0 as restored

-- name: transfer.doubt_order
-- Nothing noted which messages of its key were applied while it was discarded. That is a risk and
-- not the flag, so that whenOvertaken(DISCARD) spares it. Without order, its key row is its own.
update {schema}.message m
set overtaken = overtaken or c.when_overtaken = 'replay',
    risks = case when c.when_overtaken = 'replay' then risks else risks || '{overtaken}' end
from {schema}.consumer c
where origin_hash = any (:origins::uuid[]) and c.id = m.consumer_id
  and key_hash <> origin_hash and 'overtaken' <> all (risks)

-- name: transfer.import_message
insert into {schema}.message (
  consumer_id, state, origin_hash, key_hash, inbox_hash, stored_at, origin, key, payload, headers,
  timestamp, sequence_number, attempts, attempts_before, strikes, kind, cause, summary, reason,
  stack_trace, history, failed_at, needs_fix, overtaken, risks, accepted_risks, objection,
  edited_payload, redrives, redrives_before)
values (
  :consumer, 'dead', :originHash, :keyHash, :inboxHash, least(:storedAt::timestamptz, now()),
  :origin, :key, :payload, :headers, :timestamp, :sequenceNumber::numeric, :attempts, :attempts, :strikes,
  :kind, :cause, :summary, :reason, :stackTrace, :history::jsonb,
  least(:failedAt::timestamptz, now()), :needsFix, :overtaken, :risks::text[], :acceptedRisks::text[],
  :objection, :editedPayload, :redrives, :redrivesBefore)

-- name: transfer.import_step
-- What this database knows of the step is at least as recent as the file.
insert into {schema}.step (
  inbox_hash, name, consumer_id, origin_hash, state, nonce, instance, started_at, deadline, result)
values (
  :inbox, :name, :consumer, :origin, :state, gen_random_uuid(), :instance, :startedAt, :deadline, :result)
on conflict do nothing

-- name: transfer.imported_ids
select id, key_hash, consumer_id, origin_hash from {schema}.message where origin_hash = any (:origins::uuid[])
