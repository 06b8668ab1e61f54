-- The top of keys.sql explains "state = (select 'dead')".

-- name: dead_letters.list
select m.id, (select name from {schema}.consumer where id = m.consumer_id) as consumer,
       m.origin, m.key, m.kind, m.cause, m.verdict, m.open_risks, m.summary, m.reason, m.attempts,
       m.redrives, m.failed_at, m.edited_payload is not null as edited, m.capped, m.consumer_id, m.origin_hash
from {schema}.judged_message m
where m.id = any (:ids::bigint[]) and m.state = (select 'dead')
order by m.id

-- name: dead_letters.show
select m.id, c.name as consumer, m.origin, m.key, m.kind, m.cause, m.verdict, m.open_risks,
       m.summary, m.reason, m.attempts, m.redrives, m.failed_at,
       m.edited_payload is not null as edited, m.accepted_risks, m.headers, m.timestamp, m.stored_at,
       octet_length(m.payload) as payload_size, m.stack_trace, m.history, m.needs_fix, m.capped,
       m.objection, m.consumer_id, m.origin_hash
from {schema}.judged_message m
join {schema}.consumer c on c.id = m.consumer_id
where m.id = :id and m.state = (select 'dead')

-- name: dead_letters.steps
-- A message that was never decoded has only its origin to find its steps by.
select s.name, s.state, s.instance, s.started_at, s.deadline, s.result, s.consumer_id, s.inbox_hash
from {schema}.message m cross join lateral (
  select * from {schema}.step where inbox_hash = m.inbox_hash
  union all
  select * from {schema}.step
  where origin_hash = m.origin_hash and inbox_hash is distinct from m.inbox_hash) s
where m.id = :id
order by s.started_at, s.name

-- name: dead_letters.payload
select consumer_id, origin_hash, payload, headers, edited_payload, readable_view
from {schema}.message where id = :id and state = (select 'dead')

-- name: dead_letters.is_parked
select exists (select from {schema}.message where id = :id and state = (select 'parked'))

-- name: dead_letters.as_redriven
-- The columns of messages.read, for dead letters that are only looked at.
select id, key_hash as hash, origin_hash, inbox_hash, rival_hash, origin, key, headers, timestamp, sequence_number,
       coalesce(edited_payload, payload) as payload, edited_payload is not null as edited,
       attempts, attempts_before, accepted_risks, false as watched, 0 as strikes, 0 as waited, false as outlived_inbox,
       coalesce((select s.inbox_hash from {schema}.step s where s.inbox_hash = m.inbox_hash limit 1),
                (select s.inbox_hash from {schema}.step s where s.origin_hash = m.origin_hash limit 1)) as steps_hash,
       coalesce(effects_hash,
                case when inbox_hash = origin_hash and kind not in ('undecodable', 'imported', 'conflict', 'crash')
                      and exists (select from jsonb_array_elements(history) attempt where attempt -> 'version' is null)
                     then origin_hash end) as effects_hash,
       0 as redrive_id, null::uuid as reprocess_of, true as safe
from {schema}.message m where id = any (:ids::bigint[]) and state = (select 'dead')
