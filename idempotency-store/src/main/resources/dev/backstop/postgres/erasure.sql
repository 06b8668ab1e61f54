-- name: erasure.of_results_and_copies
-- A copy lies under the identity that its message had at that death. A redrive may have changed it
-- since: from the origin, once the message decodes, or from the one that its calls were made under.
-- Timers stay. Only a message that commits sets any, so those under a conflict's identity are its rival's.
with letters as (
  select origin_hash, inbox_hash, effects_hash from {schema}.message where id = any (:ids::bigint[])
), results as (
  update {schema}.step set result = null
  -- Not by ctid, which changes when a result is encrypted anew.
  where result is not null
    and inbox_hash = any (array(
      select inbox_hash from letters
      union all
      select inbox_hash from {schema}.step where origin_hash = any (array(select origin_hash from letters))))
    and (inbox_hash in (select inbox_hash from letters) or origin_hash in (select origin_hash from letters))
), copies as (
  delete from {schema}.outbox
  where is_copy and inbox_hash = any (array(select unnest(array[origin_hash, inbox_hash, effects_hash]) from letters))
)
insert into {schema}.erased select origin_hash from letters on conflict do nothing

-- name: erasure.from_audit
-- plan: scan
-- A step's name may hold an id, and a payload's hash confirms a guess at it. The entries stay.
with hashes as (
  delete from {schema}.edit where message_id = any (:ids::bigint[])
)
update {schema}.audit
set detail = substring(detail from '^id=[0-9]+') || ' step=(erased)'
               || coalesce(substring(detail from ' (?:not-)?happened$'), '')
where action = 'resolve' and substring(detail from '^id=([0-9]+)')::bigint = any (:ids::bigint[])
