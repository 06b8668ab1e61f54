-- What operators read of parked messages, and change.
-- The tops of keys.sql and filtered.sql explain "state = (select 'parked')" and "= any".

-- name: parked.page
-- plan: page
-- The index of parked messages begins with the consumer, so each consumer's first are merged.
select m.id
from {schema}.consumer c
cross join lateral (
  select m.id
  from {schema}.message m
  where m.state = 'parked' and m.consumer_id = any (array[c.id])
    and (:cause::text is null or m.cause = :cause::text)
    and (:key::bytea is null
         or substring(m.key, 1, 64) = any (array[substring(:key::bytea, 1, 64)]) and m.key = :key::bytea)
    and (:kind::text is null or m.kind = :kind::text)
    and (:since::timestamptz is null or m.stored_at >= :since::timestamptz)
    and (:until::timestamptz is null or m.stored_at < :until::timestamptz)
    and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
    and m.id > :after
  order by case when :index::text = 'key' then substring(m.key, 1, 64) end,
           case when :index::text = 'consumer' then m.consumer_id end,
           m.id
  limit :limit
) m
where :consumer::integer is null or c.id = :consumer::integer
order by m.id
limit :limit

-- name: parked.list
-- A redriven message keeps its old failure for its verdict, but a deferred one is not failing.
select m.id, c.name as consumer, m.origin, m.key, m.kind, m.summary, m.reason, m.attempts, m.consumer_id, m.origin_hash,
       case when m.due_at is distinct from m.deferred_until then m.cause end as cause,
       m.stored_at, case when m.due_at > now() then m.due_at end as next_try_at,
       coalesce(m.due_at = m.deferred_until, false) as deferred,
       nullif(head.id, m.id) as earlier_message, blocker.id as dead_letter,
       coalesce((select due_at > now() and read_through >= m.id from {schema}.key
                 where hash = m.key_hash and lease is not null), false) as running,
       coalesce((select held_by is not null and due_at is null from {schema}.key where hash = m.key_hash), false)
         as held_for_redrive,
       c.paused_because is not null as paused,
       {schema}.is_read(c.id, {schema}.source_of(m.origin)) or 'imported' = any (m.risks) as is_read,
       case when head.id = m.id then (
         select count(*) - 1 from (
           select from {schema}.message
           where key_hash = any (array[m.key_hash]) and state = (select 'parked')
           order by key_hash, id limit :maxHeld + 1) queue) else 0 end as held_behind
from (select * from {schema}.message where id = any (:ids::bigint[]) and state = (select 'parked') offset 0) m
join {schema}.consumer c on c.id = m.consumer_id
cross join lateral (
  select id from {schema}.message
  where key_hash = any (array[m.key_hash]) and state = (select 'parked')
  order by key_hash, id limit 1) head
left join lateral (
  select id from {schema}.message
  where key_hash = any (array[m.key_hash]) and state = (select 'dead')
  order by key_hash, id limit 1) blocker on c.ordering = 'key-blocking' and blocker.id < m.id
order by m.id

-- name: parked.show
select consumer_id, origin_hash, headers, timestamp, history, payload, edited_payload, readable_view
from {schema}.message where id = :id and state = (select 'parked')

-- name: parked.groups
-- Only the first message of a key counts those behind it, so no queue is counted twice.
select g.*, (select name from {schema}.consumer where id = g.consumer_id) as consumer,
       e.kind, e.summary, e.reason, e.origin_hash
from (
  select m.consumer_id, case when m.due_at is distinct from m.deferred_until then m.cause end as cause,
         count(*) as count, count(*) filter (where m.due_at > now()) as awaiting_retry,
         min(m.stored_at) as first_parked, min(m.due_at) as next_try_at, min(m.id) as example_id,
         sum(case when m.cause is null or m.due_at = m.deferred_until then 0
                  when m.id = (select id from {schema}.message
                               where key_hash = any (array[m.key_hash]) and state = (select 'parked')
                               order by key_hash, id limit 1)
                  then (select count(*) - 1 from {schema}.message
                        where key_hash = m.key_hash and state = (select 'parked'))
                  else 0 end) as held_behind
  from {schema}.message m
  where m.id = any (:ids::bigint[]) and m.state = (select 'parked')
  group by 1, 2
) g
join {schema}.message e on e.id = g.example_id

-- name: parked.refs
select id, key_hash, consumer_id from {schema}.message
where id = any (:ids::bigint[]) and (state = (select 'parked') or :evenIfDead)
order by id

-- name: parked.fixed_in_redrive
-- plan: scan
-- The messages that are parked in a redrive on the strength of a fix. A retry has overwritten their
-- kind and cause, so those that they were redriven with count too. If the history has dropped that
-- kind, the fix is withdrawn to be safe.
select m.id, m.key_hash, m.consumer_id
from {schema}.judged_message m
cross join lateral (
  select (select entry ->> 'kind' from jsonb_array_elements(m.history) with ordinality as tries (entry, place)
          where (entry ->> 'attempt')::integer = m.attempts_before
          order by place desc limit 1) as kind) died
where m.state = 'parked' and m.redrive_id is not null and not m.needs_fix
  and (coalesce(died.kind, m.kind) in ('unexpected', 'permanent', 'undecodable', 'crash')
       or died.kind is null and jsonb_array_length(m.history) >= 20)
  and (:consumer::integer is null or m.consumer_id = :consumer::integer)
  and (:cause::text is null or :cause::text in (m.cause, (
         select cause from {schema}.redrive_item where redrive_id = m.redrive_id and message_id = m.id)))
  and (:key::bytea is null or m.key = :key::bytea)
  and (:kind::text is null or :kind::text in (m.kind, died.kind))
  and (:verdict::text is null or m.verdict = :verdict::text)
  and (:since::timestamptz is null or m.failed_at >= :since::timestamptz)
  and (:until::timestamptz is null or m.failed_at < :until::timestamptz)
  and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
  and m.id > :after
order by m.id
limit :limit

-- name: parked.retry
update {schema}.message set due_at = now()
where id = any (:ids::bigint[]) and state = (select 'parked') and due_at > now()
returning id, key_hash, consumer_id

-- name: parked.under_lease
-- Under the locks of their keys. The holder of a lease has read these, and may be running one.
select m.id, m.key_hash, m.consumer_id, m.origin_hash, k.due_at > clock_timestamp() as live
from {schema}.message m
cross join lateral (
  select due_at from {schema}.key
  where hash = m.key_hash and lease is not null and read_through >= m.id offset 0) k
where m.id = any (:ids::bigint[]) and m.state = (select 'parked')

-- name: parked.fence
-- The holder of an expired lease may only be frozen. Under another token it can neither renew nor
-- record anything, and the lease is still there for an instance to take over.
update {schema}.key set lease = gen_random_uuid() where hash = any (:hashes::uuid[])

-- name: parked.identities
-- A redriven message has an inbox row already.
select m.id, m.consumer_id, m.origin_hash, coalesce(m.inbox_hash, m.origin_hash) as inbox_hash,
       r.origin_hash as reserved_by, r.digest, r.content_digest,
       (select true from {schema}.inbox_rows(array[m.origin_hash])) is not null as settled
from {schema}.message m
left join {schema}.reservation r on r.inbox_hash = m.inbox_hash
where m.id = any (:ids::bigint[]) and m.state = (select 'parked') and m.redrive_id is null
order by m.id

-- name: parked.claim
insert into {schema}.inbox (hash, digest, content_digest, consumer_id, outcome)
select hash, digest, nullif(content_digest, digest), consumer_id, 'dead'
from unnest(:hashes::uuid[], :digests::bigint[], :contentDigests::bigint[], :consumers::integer[])
  as claim (hash, digest, content_digest, consumer_id)
order by hash
on conflict do nothing
returning hash

-- name: parked.rivals
select hash, digest, coalesce(content_digest, digest) as content_digest
from {schema}.inbox_rows(:hashes::uuid[])

-- name: parked.drop_settled
delete from {schema}.message where id = any (:ids::bigint[])

-- name: parked.drop_reprocessed
-- These were applied once, so they make no dead letters.
with gone as (
  delete from {schema}.message where id = any (:ids::bigint[]) and reprocess_of is not null
  returning id, redrive_id
)
update {schema}.redrive_item i set state = 'skipped', because = 'given-up'
from gone where i.redrive_id = gone.redrive_id and i.message_id = gone.id

-- name: parked.give_up
-- A message that was never tried gets the failure that is passed in.
update {schema}.message
set state = 'dead', failed_at = now(), inbox_hash = :inboxHash, attempts_before = attempts,
    needs_fix = coalesce(kind = 'unexpected', false),
    kind = coalesce(kind, :kind), cause = coalesce(cause, :cause), summary = coalesce(summary, :summary),
    reason = coalesce(reason, :reason), waiting_since = null, watched = false, started_lease = null,
    struck_lease = null
where id = :id

-- name: parked.end_redrive
-- A retry stores no stack trace, so one that has failed in this redrive holds that of an earlier failure.
with redriven as (
  select id, redrive_id from {schema}.message where id = any (:ids::bigint[]) and redrive_id is not null
), items as (
  update {schema}.redrive_item i set state = 'skipped', because = 'given-up'
  from redriven where i.redrive_id = redriven.redrive_id and i.message_id = redriven.id
)
update {schema}.message
set state = 'dead', failed_at = now(), redrive_id = null, attempts_before = attempts,
    stack_trace = case when attempts = attempts_before and waiting_since is null then stack_trace end,
    needs_fix = needs_fix or attempts > attempts_before and kind = 'unexpected',
    waiting_since = null, started_lease = null
where id = any (array(select id from redriven))
