-- Every statement here runs under the lock of the message's key row.
-- The top of keys.sql explains "state = (select 'parked')" and "key_hash = any (array[...])".

-- name: messages.park
-- An array for each column. Ids are drawn in the arrays' order.
insert into {schema}.message
  (consumer_id, state, origin_hash, key_hash, inbox_hash, origin, key, payload, headers, timestamp, sequence_number)
select :consumer, 'parked', unnest(:originHashes::uuid[]), unnest(:keyHashes::uuid[]), unnest(:inboxHashes::uuid[]),
       unnest(:origins::text[]), unnest(:keys::bytea[]), unnest(:payloads::bytea[]),
       unnest(:headers::bytea[]), unnest(:timestamps::bigint[]), unnest(:sequenceNumbers::numeric[])
on conflict (origin_hash) do nothing
returning origin_hash

-- name: messages.retry
-- Sets absolute values, so repeating it after an ambiguous commit spends nothing more.
update {schema}.message
set due_at = now() + :after * interval '1 millisecond',
    inbox_hash = coalesce(inbox_hash, :inboxHash),
    waiting_since = case when :attempts <= attempts then coalesce(waiting_since, now()) end,
    history = case when :attempts <= attempts then history else
      (case when jsonb_array_length(history) < 20 then history else history - 1 end)
      || jsonb_build_object(
           'attempt', :attempts, 'failedAt', now(), 'kind', :kind::text, 'reason', :shortReason::text,
           'instance', :instance::text, 'version', nullif(:version::text, '')) end,
    attempts = greatest(attempts, :attempts),
    effects_hash = coalesce(effects_hash, :effectsHash),
    calls = array(select distinct unnest(calls || :calls::text[])),
    strikes = case when strikes > 1 then strikes else 0 end, watched = false, started_lease = null,
    kind = :kind, cause = :cause, summary = :summary, reason = :reason,
    readable_view = coalesce(:readableView, readable_view)
where origin_hash = :originHash and state = (select 'parked')

-- name: messages.defer
-- An earlier failure is not what it waits for now, but a redriven message keeps that for its verdict.
with deferred as (
  update {schema}.message
  set due_at = :until::timestamptz, deferred_until = :until::timestamptz, waiting_since = null,
      inbox_hash = coalesce(inbox_hash, :inboxHash), effects_hash = coalesce(effects_hash, :effectsHash),
      calls = array(select distinct unnest(calls || :calls::text[])),
      strikes = case when strikes > 1 then strikes else 0 end, watched = false, started_lease = null,
      kind = case when failed_at is not null then kind end, cause = case when failed_at is not null then cause end,
      summary = case when failed_at is not null then summary end,
      reason = case when failed_at is not null then reason end
  where origin_hash = :originHash and state = (select 'parked')
  returning key_hash
)
update {schema}.key set deferred_until = :until::timestamptz where hash = (select key_hash from deferred)

-- name: messages.dead_letter
-- A conflict that has made no call leaves the keys of its calls to its rival.
update {schema}.message
set state = 'dead', failed_at = now(), inbox_hash = :inboxHash, rival_hash = coalesce(rival_hash, :rivalHash),
    attempts = :attempts, attempts_before = :attempts,
    history = (case when jsonb_array_length(history) < 20 then history else history - 1 end)
      || jsonb_build_object(
           'attempt', :attempts, 'failedAt', now(), 'kind', :kind::text, 'reason', :shortReason::text,
           'instance', :instance::text, 'version', nullif(:version::text, '')),
    kind = :kind, cause = :cause, summary = :summary, reason = :reason, stack_trace = :stackTrace,
    readable_view = coalesce(:readableView, readable_view),
    effects_hash = case when :kind::text <> 'conflict' or :beganCall or calls <> '{}'
                        then coalesce(effects_hash, :effectsHash) end,
    calls = array(select distinct unnest(calls || :calls::text[])),
    needs_fix = :kind::text in ('unexpected', 'permanent', 'undecodable', 'crash'),
    risks = array(select distinct unnest(risks || :risks::text[])),
    objection = coalesce(:objection, objection),
    strikes = case when :kind::text = 'crash' then strikes else 0 end,
    waiting_since = null, watched = false, started_lease = null, struck_lease = null, redrive_id = null
where origin_hash = :originHash

-- name: messages.dead_letters_among
select origin_hash, redrive_id from {schema}.message
where origin_hash = any (:hashes::uuid[]) and (state = (select 'dead') or redrive_id is not null)

-- name: messages.skip
update {schema}.message
set state = 'dead', redrive_id = null, redrives = redrives - 1, attempts_before = attempts,
    risks = array(select distinct unnest(risks || :risks::text[])),
    objection = coalesce(:objection, objection), waiting_since = null, started_lease = null
where id = :id and redrive_id = :redrive

-- name: messages.delete_settled
-- A zombie may have dead-lettered the message meanwhile; such a row stays.
delete from {schema}.message
where id = any (:ids::bigint[]) and state = (select 'parked') and redrive_id is not distinct from :redrive::bigint

-- name: messages.keep_edit
insert into {schema}.applied_edit (origin_hash, inbox_hash, consumer_id, payload)
select origin_hash, :inboxHash::uuid, consumer_id, case when :withPayload then edited_payload end
from {schema}.message where id = :id
on conflict do nothing

-- name: messages.overtake
-- Compares rows, so that only the index on both columns can serve. Where it is unknown which came
-- first, that is a risk and not the flag, so that whenOvertaken(DISCARD) spares the dead letter.
with passed as (
  select passed.id,
         bool_or(passed.after is not null
                 or (select when_overtaken = 'replay' from {schema}.consumer where id = :consumer)) as flagged
  from unnest(:keyHashes::uuid[], :ids::bigint[], :sentAt::bigint[]) as applied (key_hash, id, timestamp)
  cross join lateral (select origin, timestamp from {schema}.message where id = applied.id offset 0) sent
  cross join lateral (
    select id, {schema}.came_after(sent.origin, sent.timestamp, origin, timestamp) as after
    from {schema}.message
    where key_hash = applied.key_hash and (key_hash, id) < (applied.key_hash, applied.id)
      and failed_at is not null and not overtaken and timestamp <= applied.timestamp
    offset 0) passed
  where passed.after is not false
  group by passed.id
), doubted as (
  update {schema}.message set risks = risks || '{overtaken}'
  where id = any (array(select id from passed where not flagged)) and 'overtaken' <> all (risks)
)
update {schema}.message set overtaken = true where id = any (array(select id from passed where flagged))

-- name: messages.overtake_by_calls
-- A message that has not committed still overtakes the dead letters that lack a call which it has
-- made, or may have. That is a risk and not the flag, so that whenOvertaken(DISCARD) spares them.
with later as (
  select key_hash, id, origin, timestamp, case when 'imported' = any (risks) then timestamp end as imported_at,
         calls || array(select name from {schema}.step where origin_hash = m.origin_hash) as calls
  from {schema}.message m where origin_hash = any (:origins::uuid[])
  offset 0
), replays as (
  select when_overtaken = 'replay' as replays from {schema}.consumer where id = :consumer
)
update {schema}.message
set overtaken = (select replays from replays),
    risks = case when (select replays from replays) then risks else risks || '{overtaken}' end
where id = any (array(
  select passed.id
  from later cross join lateral (
    select id from {schema}.message m
    where key_hash = later.key_hash and (key_hash, id) < (later.key_hash, later.id)
      and failed_at is not null and not overtaken and 'overtaken' <> all (risks)
      and timestamp <= coalesce(later.imported_at, timestamp)
      and {schema}.came_after(later.origin, later.timestamp, origin, timestamp) is not false
      and not calls @> later.calls
      and not (calls || array(select name from {schema}.step
                              where origin_hash = m.origin_hash and state = 'happened')) @> later.calls
    offset 0) passed
  where later.calls <> '{}'))

-- name: messages.read_under_lease
select m.origin_hash
from unnest(:keyHashes::uuid[], :readThrough::bigint[]) as lease (key_hash, read_through)
cross join lateral (
  select origin_hash from {schema}.message
  where key_hash = lease.key_hash and state = (select 'parked') and id + 0 <= lease.read_through
  offset 0) m

-- name: messages.finish_items
-- After the changes to the messages.
update {schema}.redrive_item i
set state = :state,
    because = coalesce(:because::text, case :state::text
      when 'failed' then (select summary from {schema}.message where id = i.message_id)
      when 'skipped' then coalesce({schema}.why_skipped(message_id, redrives), 'copy') end)
where redrive_id = :redrive and message_id = any (:ids::bigint[]) and state = 'pending'

-- name: messages.read
-- Spends the bytes on every key's first message before any key's second.
select * from (
  select k.hash, k.has_dead_letters, m.*,
         sum(m.size) over (order by m.place, k.hash) - m.size as bytes_before
  from (
    select hash,
           (select true from {schema}.message
            where key_hash = hash and failed_at is not null and not overtaken limit 1) as has_dead_letters,
           case when :blocking then
             (select id from {schema}.message
              where key_hash = any (array[hash]) and state = (select 'dead')
              order by key_hash, id limit 1) end as blocked_from
    from unnest(:hashes::uuid[]) as hash offset 0
  ) k
  cross join lateral (
    select row_number() over () as place, first.* from (
      select id, origin_hash, inbox_hash, rival_hash, origin, key, headers, timestamp, sequence_number,
             -- A larger one is read in pieces.
             case when octet_length(coalesce(edited_payload, payload)) <= 2097152
                  then coalesce(edited_payload, payload) end as payload,
             octet_length(coalesce(edited_payload, payload)) as payload_bytes,
             edited_payload is not null as edited,
             -- In memory there is the decoded payload too, and a small header takes ten times its bytes.
             2::bigint * coalesce(octet_length(edited_payload), octet_length(payload), 0)
               + 12::bigint * octet_length(headers) + coalesce(octet_length(key), 0) as size,
             due_at <= clock_timestamp() and {schema}.may_run(:sources::text[], consumer_id, origin, risks)
               and (redrive_id is null or not {schema}.is_for_other_version(redrive_id, :version::text)) as due,
             attempts, watched, strikes,
             1000 * extract(epoch from now() - waiting_since) as waited,
             coalesce((select s.inbox_hash from {schema}.step s where s.inbox_hash = j.inbox_hash limit 1),
                      (select s.inbox_hash from {schema}.step s where s.origin_hash = j.origin_hash limit 1))
               as steps_hash,
             -- Schema 1 did not record it, but a handler that ran under the origin made its calls so.
             -- Only its attempts lack the field 'version'.
             coalesce(effects_hash,
                      case when inbox_hash = origin_hash and kind not in ('undecodable', 'imported', 'conflict', 'crash')
                            and exists (select from jsonb_array_elements(history) attempt where attempt -> 'version' is null)
                           then origin_hash end) as effects_hash,
             inbox_hash is null and stored_at < (select pruned_before from {schema}.consumer where id = j.consumer_id)
               as outlived_inbox,
             redrive_id, attempts_before, accepted_risks, reprocess_of,
             case when reprocess_of is not null then (select since from {schema}.redrive where id = j.redrive_id) end
               as reprocess_since,
             reprocess_of is not null and (select publishes from {schema}.redrive where id = j.redrive_id) as publishes,
             -- A doubt can only come from this redrive. The attempt meets it before the handler runs,
             -- and fails, which the redrive must count.
             case when redrive_id is not null then not needs_fix and open_risks <@ '{in-doubt}' end as safe
      from {schema}.judged_message j
      where key_hash = any (array[k.hash]) and state = (select 'parked')
      order by key_hash, id
      limit :perKey
    ) first
  ) m
  where k.blocked_from is null or m.id < k.blocked_from
) runnable
where bytes_before < :bytes
order by id

-- name: messages.payload_piece
select substring(coalesce(edited_payload, payload) from :from for :bytes) from {schema}.message where id = :id

-- name: messages.postpone
update {schema}.message set due_at = greatest(due_at, now() + :after * interval '1 millisecond')
where id = any (:ids::bigint[])

-- name: messages.watch
update {schema}.message set watched = true where origin_hash = any (:origins::uuid[]) and state = (select 'parked')

-- name: messages.strike
-- An instance that runs schema 1 marks only alone_lease.
update {schema}.message
set watched = true,
    strikes = strikes + case when :token in (started_lease, alone_lease) then 1 else 0 end,
    struck_lease = case when :token in (started_lease, alone_lease) then :token else struck_lease end
where key_hash = :keyHash and state = (select 'parked') and id + 0 <= :readThrough

-- name: messages.retract
update {schema}.message set strikes = strikes - 1, struck_lease = null
where key_hash = :keyHash and state = (select 'parked') and struck_lease = :token and strikes > 0

-- name: messages.mark_started
-- Takes the lock itself, to spare every watched message a round trip.
update {schema}.message set started_lease = :token
where id = :id and exists (select from {schema}.key where hash = :keyHash and lease = :token for update)
