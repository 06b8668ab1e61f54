-- Encrypts or decrypts what is stored. A page reads every consumer's rows in the order of the primary
-- key, so that it ends soon whoever has few. A value's first 256 bytes name its key.

-- name: rewrite.messages_page
select id, key_hash, consumer_id, substring(headers for 256) as headers,
       substring(edited_payload for 256) as edited_payload, reason, stack_trace, objection, readable_view, history,
       coalesce(octet_length(payload), 0)::bigint + coalesce(octet_length(edited_payload), 0) + octet_length(headers)
         as size
from {schema}.message where id > :after order by id limit :limit

-- name: rewrite.messages
-- Under the locks of their keys.
select id, origin_hash, payload, headers, edited_payload, reason, stack_trace, objection, readable_view, history
from {schema}.message where id = any (:ids::bigint[])

-- name: rewrite.set_message
update {schema}.message
set payload = :payload, headers = :headers, edited_payload = :edit, reason = :reason, stack_trace = :stackTrace,
    objection = :objection, readable_view = :view, history = :history::jsonb
where id = :id

-- name: rewrite.applied_edits_page
select origin_hash, consumer_id, substring(payload for 256) as payload, octet_length(payload) as size
from {schema}.applied_edit where origin_hash > :after order by origin_hash limit :limit

-- name: rewrite.lock_applied_edits
select origin_hash, payload from {schema}.applied_edit
where origin_hash = any (:origins::uuid[]) order by origin_hash for update

-- name: rewrite.set_applied_edit
update {schema}.applied_edit set payload = :payload where origin_hash = :origin

-- name: rewrite.steps_page
select inbox_hash, name, consumer_id, substring(result for 256) as result, octet_length(result) as size
from {schema}.step where (inbox_hash, name) > (:inboxHash::uuid, :name::text)
order by inbox_hash, name limit :limit

-- name: rewrite.lock_steps
select s.* from unnest(:inboxHashes::uuid[], :names::text[]) as wanted (inbox_hash, name)
cross join lateral (
  select inbox_hash, name, result from {schema}.step
  where inbox_hash = wanted.inbox_hash and name = wanted.name for update) s

-- name: rewrite.set_step
update {schema}.step set result = :result where inbox_hash = :inboxHash and name = :name

-- name: rewrite.timers_page
select destination, due_at, id, due_at < now() + interval '10 minutes' as due_soon,
       substring(headers for 256) as headers, coalesce(octet_length(payload), 0) + octet_length(headers) as size
from {schema}.timer
where consumer_id = :consumer and (destination, due_at, id) > (:destination::text, :dueAt::timestamptz, :id::bigint)
order by destination, due_at, id limit :limit

-- name: rewrite.hold_timers
-- plan: any
-- timers.move_due finds a row by its ctid. It would pass over one that changed meanwhile, and send
-- later timers first.
lock table {schema}.timer in share row exclusive mode

-- name: rewrite.timers
select t.* from unnest(:destinations::text[], :dueAt::text[], :ids::bigint[]) as wanted (destination, due_at, id)
cross join lateral (
  select id, message_id, payload, headers from {schema}.timer
  where consumer_id = :consumer and destination = wanted.destination and due_at = wanted.due_at::timestamptz
    and id = wanted.id
  offset 0) t

-- name: rewrite.set_timer
update {schema}.timer set payload = :payload, headers = :headers
where consumer_id = :consumer and destination = :destination and due_at = :dueAt::timestamptz and id = :id

-- name: rewrite.outbox_page
select id, consumer_id, substring(headers for 256) as headers, reason,
       coalesce(octet_length(payload), 0) + octet_length(headers) as size
from {schema}.outbox where id > :after order by id limit :limit

-- name: rewrite.lock_outbox
select id, message_id, payload, headers, reason from {schema}.outbox
where id = any (:ids::bigint[]) order by id for update

-- name: rewrite.set_outbox
update {schema}.outbox set payload = :payload, headers = :headers, reason = :reason where id = :id
