-- name: reprocesses.changed
-- What people did to these messages: erased them, or gave them another payload that is still kept.
select origin_hash, null::bytea as edit from {schema}.erased where origin_hash = any (:origins::uuid[])
union all
select origin_hash, payload from {schema}.applied_edit where origin_hash = any (:origins::uuid[]) and payload is not null

-- name: reprocesses.park
-- Under the locks of their keys. Ids are drawn in the arrays' order.
with parked as (
  insert into {schema}.message
    (consumer_id, state, redrive_id, reprocess_of, edited_payload, origin_hash, key_hash, origin, key, payload,
     headers, timestamp, sequence_number)
  select :consumer, 'parked', :redrive, unnest(:firstOriginHashes::uuid[]), unnest(:edits::bytea[]),
         unnest(:originHashes::uuid[]), unnest(:keyHashes::uuid[]), unnest(:origins::text[]), unnest(:keys::bytea[]),
         unnest(:payloads::bytea[]), unnest(:headers::bytea[]), unnest(:timestamps::bigint[]),
         unnest(:sequenceNumbers::numeric[])
  returning id, key_hash, origin
)
insert into {schema}.redrive_item (redrive_id, message_id, place, key_hash, origin)
select :redrive, id, id, key_hash, origin from parked
returning message_id

-- name: reprocesses.exclude
insert into {schema}.inbox (hash, digest, consumer_id, outcome)
select hash, 0, :consumer, 'discarded' from unnest(:hashes::uuid[]) as hash order by hash
on conflict do nothing

-- name: reprocesses.forget_processed
delete from {schema}.redrive_item where redrive_id = :redrive and message_id = any (:ids::bigint[]) and state = 'processed'

-- name: reprocesses.hold_intake
-- plan: any
update {schema}.consumer set intake_held_until = now() + :atMost * interval '1 millisecond' where id = :consumer

-- name: reprocesses.prune_edits
-- A reprocess that is under way may come to a message that has passed the retention since it was planned.
delete from {schema}.applied_edit where origin_hash = any (array(
  select origin_hash from {schema}.applied_edit
  where consumer_id = :consumer and applied_at < (select now() - retention from {schema}.consumer where id = :consumer)
    and not exists (select from {schema}.redrive
                    where consumer_id = :consumer and kind = 'reprocess'
                      and (state in ('canary', 'running') or in_flight <> '{}' or planned_at > now() - interval '1 hour'))
  limit :batch))
