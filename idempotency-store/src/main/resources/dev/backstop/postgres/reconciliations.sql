-- name: reconciliations.add_missing
insert into {schema}.redrive_item (redrive_id, message_id, place, key_hash, state, origin)
select :redrive, :before + place, :before + place, origin_hash, 'failed', origin
from unnest(:originHashes::uuid[], :origins::text[]) with ordinality as missing (origin_hash, origin, place)

-- name: reconciliations.claim_missing
insert into {schema}.inbox (hash, digest, consumer_id, outcome)
select hash, 0, :consumer, 'dead' from unnest(:hashes::uuid[]) as hash
where not exists (select from {schema}.message where origin_hash = hash offset 0)
order by hash
on conflict do nothing
returning hash

-- name: reconciliations.store_missing
-- Under the locks of their keys. Like an import, each is known by its origin until a redrive decodes it.
insert into {schema}.message
  (consumer_id, state, origin_hash, key_hash, inbox_hash, origin, key, payload, headers, timestamp, sequence_number,
   failed_at, kind, cause, summary, reason, risks)
select :consumer, 'dead', unnest(:originHashes::uuid[]), unnest(:keyHashes::uuid[]), unnest(:originHashes::uuid[]),
       unnest(:origins::text[]), unnest(:keys::bytea[]), unnest(:payloads::bytea[]),
       unnest(:headers::bytea[]), unnest(:timestamps::bigint[]), unnest(:sequenceNumbers::numeric[]),
       now(), 'imported', :cause::text, :summary::text, :reason::text, '{imported}'
returning id

-- name: reconciliations.missing
-- plan: page
select message_id, origin from {schema}.redrive_item
where redrive_id = :redrive and message_id > :after
order by message_id limit :limit
