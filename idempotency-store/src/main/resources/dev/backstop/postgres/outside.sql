-- An outbox that belongs to no consumer. It has a row in the table consumer all the same, whose
-- settings mean nothing, so that its messages, relays and instances are stored as a consumer's are.

-- name: outside.register
-- plan: any
insert into {schema}.consumer (name, ordering, when_overtaken, retention, replay_window, max_redrives, outbox_token)
select :name::text, 'none', 'unsafe', interval '0', interval '0', 0, :token
where not exists (select from {schema}.consumer where name = :name)
on conflict (name) do nothing

-- name: outside.find
-- plan: any
select id, outbox_token, current_database() as database, clock_timestamp() as now
from {schema}.consumer where name = :name

-- name: outside.restore
-- plan: any
update {schema}.consumer set retired_at = null where id = :consumer and retired_at is not null

-- name: outside.heartbeat
-- plan: any
with forgotten as (
  delete from {schema}.instance where id = any (array(
    select id from {schema}.instance
    where consumer_id = :consumer and id <> :id and seen_at < now() - interval '1 hour'
    for update skip locked))
)
insert into {schema}.instance as i (id, consumer_id, name, version, key_id, slowed_because)
values (:id, :consumer, :name, '', :keyId, :slowedBecause::text[])
on conflict (id) do update
set seen_at = now(), key_id = excluded.key_id, slowed_because = excluded.slowed_because,
    steady_since = case when i.seen_at > now() - interval '5 seconds' then i.steady_since else now() end
returning clock_timestamp() as now, (select key_check from {schema}.consumer where id = i.consumer_id) as key_check

-- name: outside.add
-- plan: any
-- Runs in the user's transaction, so it must change no planner setting. It adds nothing in another
-- database that has these tables too, where no relay of this outbox would look.
insert into {schema}.outbox (consumer_id, destination, inbox_hash, is_copy, message_id, key_digest, key, payload, headers)
select id, :destination::text, :id::uuid, false, :id::uuid, :keyDigest::bigint, :key::bytea, :payload::bytea,
       :headers::bytea
from {schema}.consumer
where id = :consumer and outbox_token = :token and current_database() = :database::name

-- name: outside.add_timer
-- plan: any
-- See outside.add.
insert into {schema}.timer (consumer_id, destination, due_at, inbox_hash, message_id, key_digest, key, payload, headers)
select id, :destination::text, :dueAt::timestamptz, :id::uuid, :id::uuid, :keyDigest::bigint, :key::bytea,
       :payload::bytea, :headers::bytea
from {schema}.consumer
where id = :consumer and outbox_token = :token and current_database() = :database::name
