-- Only adds, and rewrites no table, so instances that run schema 1 go on working beside it.

-- Takes all its locks together. Consumers queue behind a request that waits, and lock these tables in
-- other orders, so a try that does not soon succeed lets go of everything.
do $$
declare
  usual_timeout text := current_setting('lock_timeout');
  give_up_at timestamptz := clock_timestamp() + interval '10 minutes';
  tries integer := 0;
begin
  -- Stops no consumer. It makes autovacuum give way, which a wait as short as those below would not.
  lock table {schema}.instance, {schema}.redrive, {schema}.redrive_item, {schema}.audit, {schema}.key,
             {schema}.inbox, {schema}.message, {schema}.consumer, {schema}.step in share update exclusive mode;
  perform set_config('lock_timeout', '500ms', true);
  loop
    begin
      -- The view stands for message, consumer and step too.
      lock table {schema}.instance, {schema}.redrive, {schema}.redrive_item, {schema}.audit, {schema}.key,
                 {schema}.inbox, {schema}.judged_message;
      exit;
    exception when lock_not_available or deadlock_detected then
      if clock_timestamp() > give_up_at then
        raise lock_not_available using message =
          'open transactions, such as a pg_dump, have kept the tables in use for 10 minutes; migrate when they have ended';
      end if;
      tries := tries + 1;
      perform pg_sleep(least(tries * 0.5, 5));
    end;
  end loop;
  perform set_config('lock_timeout', usual_timeout, true);
end $$;

-- A consumer's settings are the most cautious among those of its instances.
alter table {schema}.consumer
  add column sources text[] not null default '{}', -- every topic or queue that it has ever read
  add column ordering_changed_at timestamptz not null default '-infinity',
  -- When its last instance without ordering left: messages may have passed each other unrecorded.
  add column unordered_until timestamptz not null default '-infinity',
  -- A message that was stored undecoded before this may be a copy of one that has been pruned.
  add column pruned_before timestamptz not null default '-infinity',
  add column former_names text[] not null default '{}', -- the oldest first, from which its hashes derive
  add column retired_at timestamptz,
  -- Set for an outbox that belongs to no consumer. It is random, and so tells this database from others.
  add column outbox_token uuid,
  -- A ciphertext, set once the consumer encrypts what it stores. Whoever writes for it must be able to open this.
  add column key_check bytea,
  add column intake_paused_because text, -- an operator's reason
  add column intake_held_until timestamptz, -- by a reprocess that is about to end
  add column share_pauses jsonb not null default '{}'; -- for each version that reached maxDeadLetterShare, the reason

-- The settings are null once the instance has been silent for too long to count.
alter table {schema}.instance
  add column steady_since timestamptz not null default now(), -- since when its heartbeats have no gap
  add column version text, -- of the application: empty if it gave none, null if it runs schema 1
  add column slowed_because text[] not null default '{}',
  add column key_id text, -- of the key that it encrypts under: empty if that has no name, null if it has no cipher
  add column replays text[] not null default '{}', -- the kinds that it can carry out, besides redrives
  add column ordering text,
  add column when_overtaken text,
  add column retention interval,
  add column replay_window interval,
  add column max_redrives integer,
  add column sources text[] not null default '{}', -- the topics or the queue that it reads; none means any
  add column identifies_by_origin boolean not null default false, -- it has no idempotencyKey
  add column opens_envelopes boolean not null default false;

alter type {schema}.outcome add value 'expired';
alter type {schema}.outcome add value 'ignored';

alter table {schema}.inbox
  add column content_digest bigint; -- of the payload without its envelope; null if it equals digest

alter table {schema}.message
  add column readable_view text, -- of the payload that it runs with, for people
  add column effects_hash uuid, -- what the keys of its calls derive from, once its handler has run
  add column rival_hash uuid, -- the inbox row that made it a conflict, and that it keeps from pruning
  add column calls text[] not null default '{}', -- the step names of its calls that succeeded
  add column deferred_until timestamptz, -- the time that its handler last asked to wait for
  add column reprocess_of uuid, -- set if a reprocess has parked it: the origin hash of its first delivery
  add column watched boolean not null default false, -- an instance may have died while it held the message
  add column started_lease uuid; -- under which it has started, if it is watched

alter table {schema}.step
  add column look_up_at timestamptz; -- when to ask its receiver again, while it is in doubt

-- A row is now a replay of any kind. All but redrives have a carrier: the one instance that feeds them.
alter table {schema}.redrive
  add column kind text not null default 'redrive' check (kind in ('redrive', 'rehearsal', 'reconciliation', 'reprocess')),
  add column holds_keys boolean not null default false, -- whether later messages wait for its dead letters
  add column version text, -- of the application that is to run it; null if any may
  add column automatic boolean not null default false, -- ordered by autoRedrive
  add column cause text, -- that an automatic redrive tries again
  add column superseded boolean not null default false, -- a rehearsal that stopped because its version was replaced
  add column carrier uuid,
  add column term integer not null default 0, -- how often an instance has become its carrier
  add column former_carriers uuid[] not null default '{}', -- since it last moved
  add column audit_id bigint, -- the entry of the dead letters that it has marked fixed, or stored

  -- For those that read the broker.
  add column since timestamptz,
  add column until timestamptz,
  add column key bytea, -- the only ordering key to reprocess
  add column repairs boolean not null default false,
  add column publishes boolean not null default false,
  add column cautions text[]; -- null until its range has been found
create index redrive_holding on {schema}.redrive (consumer_id) where holds_keys and state in ('canary', 'running');

-- A key whose first parked message waits for a redrive has no due time, until something changes the key.
alter table {schema}.key
  add column deferred_until timestamptz, -- of its latest deferred message: until then, its messages are not late
  add column held_by bigint; -- the redrive that a parked message of the key was last seen waiting for
create index key_deferred on {schema}.key (consumer_id) where deferred_until is not null;
create index key_held on {schema}.key (consumer_id, held_by) where held_by is not null;

-- Messages whose idempotency key may be unknown. They hold the pruning of the inbox back.
create index message_undecoded on {schema}.message (consumer_id, state, stored_at)
  where inbox_hash is null or inbox_hash = origin_hash and failed_at is not null;

create index message_by_rival on {schema}.message (rival_hash) where rival_hash is not null;

-- For the searches of operators.
create index message_parked_by_key on {schema}.message (substring(key, 1, 64), id)
  where state = 'parked' and key is not null;
create index message_by_origin on {schema}.message (right(origin, 64) collate "C");

-- The part of the audit trail that says which payload each edit replaced, and with what.
create table {schema}.edit (
  message_id    bigint not null,
  audit_id      bigint not null references {schema}.audit,
  origin        text not null,
  sha256_before bytea, -- null for a tombstone
  sha256_after  bytea not null,
  primary key (message_id, audit_id)
);

-- Holds an idempotency key for the first payload that made a call or died under it. A row is deleted
-- soon after the inbox has one for its hash. Locked after key rows and before inbox rows, sorted.
create table {schema}.reservation (
  inbox_hash     uuid primary key,
  consumer_id    integer not null,
  origin_hash    uuid not null,
  digest         bigint not null,
  content_digest bigint not null,
  made_at        timestamptz not null default now(),
  check_at       timestamptz not null default now() -- when to look whether it is still needed
) with (autovacuum_vacuum_scale_factor = 0.02);
create index reservation_by_check on {schema}.reservation (consumer_id, check_at);

-- Published messages that are not to be sent yet. The relay moves each to the outbox when it is due.
create table {schema}.timer (
  id          bigint generated always as identity, -- orders those that are due at the same time
  consumer_id integer not null,
  destination text not null,
  due_at      timestamptz not null,
  inbox_hash  uuid not null,
  message_id  uuid not null,
  key_digest  bigint not null,
  key         bytea,
  payload     bytea,
  headers     bytea not null,
  stored_at   timestamptz not null default clock_timestamp(), -- it is not late before this, whatever due_at says
  primary key (consumer_id, destination, due_at, id)
) with (autovacuum_vacuum_scale_factor = 0.02);

-- The rate limits that all instances of all consumers share.
create table {schema}.rate_limit (
  dependency text not null,
  key_digest bigint not null, -- of the key in Dependency.forKey; 0 for calls without one
  next_at    timestamptz not null, -- the first turn that has not been given out
  primary key (dependency, key_digest)
) with (fillfactor = 50);

-- When the last instance of each version that has gone was alive. Its decoder may have read what today's cannot.
create table {schema}.departed_version (
  consumer_id integer not null,
  version     text not null,
  seen_at     timestamptz not null,
  primary key (consumer_id, version)
);

-- How far a replay has read each partition.
create table {schema}.replay_cursor (
  redrive_id bigint not null,
  topic      text not null,
  partition  integer not null,
  next_offset bigint not null,
  end_offset bigint not null,
  primary key (redrive_id, topic, partition)
) with (fillfactor = 50);

-- The figures of a replay's report: rows inserted, updated or deleted by table, messages published by
-- destination, and records by standing.
create table {schema}.replay_count (
  redrive_id bigint not null,
  what       text not null,
  name       text not null,
  count      bigint not null,
  primary key (redrive_id, what, name)
) with (fillfactor = 50);

-- Messages that were applied with an edited payload, which a reprocess must not undo. Kept for a retention.
create table {schema}.applied_edit (
  origin_hash uuid primary key,
  inbox_hash  uuid not null,
  consumer_id integer not null,
  payload     bytea, -- only if the consumer was reprocessable
  applied_at  timestamptz not null default now()
);
create index applied_edit_by_inbox on {schema}.applied_edit (inbox_hash);
create index applied_edit_by_age on {schema}.applied_edit (consumer_id, applied_at);

-- Whoever may use the journal may use the new tables, even without default privileges.
do $$
declare
  right_held record;
begin
  for right_held in
    select acl.privilege_type, case acl.grantee when 0 then 'public' else acl.grantee::regrole::text end as role
    from pg_class, aclexplode(relacl) acl
    where pg_class.oid = '{schema}.step'::regclass and acl.grantee <> relowner
  loop
    execute format('grant %s on {schema}.reservation, {schema}.edit, {schema}.timer, {schema}.rate_limit, '
                   '{schema}.replay_cursor, {schema}.replay_count, {schema}.applied_edit, {schema}.departed_version to %s',
                   right_held.privilege_type, right_held.role);
  end loop;
end $$;

-- How statements read the inbox by hash. PostgreSQL inlines this unless the argument has a subquery, so it
-- costs nothing. On Citus, distribute.sql replaces it.
create function {schema}.inbox_rows(hashes uuid[])
returns table (hash uuid, digest bigint, content_digest bigint, outcome {schema}.outcome, retained_from timestamptz)
language sql stable
as $$ select hash, digest, content_digest, outcome, retained_from from {schema}.inbox where hash = any (hashes) $$;

-- Inserts inbox rows, and gives the hashes that were there already. It waits for an uncommitted twin, and the arrays
-- are sorted, so two calls cannot deadlock. A planner that saw the arrays' size would plan each small call anew.
create function {schema}.inbox_claim(
  hashes uuid[], digests bigint[], content_digests bigint[], dead boolean[], of_consumer integer)
returns setof uuid
language plpgsql
as $$
begin
  -- Twins are rare here, since each hash was looked up before, and "on conflict" makes a row half as dear again.
  -- A few rows are not worth the subtransaction.
  if cardinality(hashes) >= 20 then
    begin
      insert into {schema}.inbox (hash, digest, content_digest, consumer_id, outcome)
      select c.hash, c.digest, nullif(c.content, c.digest), of_consumer,
             case when c.is_dead then 'dead'::{schema}.outcome else 'done' end
      from (select unnest((select hashes)) as hash, unnest((select digests)) as digest,
                   unnest((select content_digests)) as content, unnest((select dead)) as is_dead) c;
      return;
    exception when unique_violation then
      null;
    end;
  end if;
  return query
    with c as (
      select unnest((select hashes)) as hash, unnest((select digests)) as digest,
             unnest((select content_digests)) as content, unnest((select dead)) as is_dead
    ), won as (
      insert into {schema}.inbox (hash, digest, content_digest, consumer_id, outcome)
      select c.hash, c.digest, nullif(c.content, c.digest), of_consumer,
             case when c.is_dead then 'dead'::{schema}.outcome else 'done' end
      from c
      on conflict do nothing
      returning hash
    )
    select hash from c
    where (select count(*) from won) < (select count(*) from c) and hash not in (select hash from won);
end $$;

-- How far a consumer's inbox may be pruned. PostgreSQL inlines this too.
-- A message that was stored undecoded may be a copy of any row, so it holds back all that were there
-- then or came since: for one retention if it waits for a person, and otherwise until it has run.
-- Those that have stopped holding it back are stale, even if the retention is raised later.
-- keys.sql explains "state = (select 'parked')".
create function {schema}.inbox_horizon(of_consumer integer)
returns table (expired_before timestamptz, stale_before timestamptz)
language sql stable
as $$
with settings as (
  select retention, pruned_before from {schema}.consumer where id = of_consumer
), horizon as materialized (
  select retention, least(
    now(),
    (select stored_at from {schema}.message m
     where consumer_id = of_consumer and state = (select 'parked') and stored_at >= settings.pruned_before
       and (inbox_hash is null or inbox_hash = origin_hash and failed_at is not null)
       and (stored_at >= now() - settings.retention
            or (select due_at from {schema}.key where hash = m.key_hash) is not null)
     order by stored_at limit 1),
    (select stored_at from {schema}.message
     where consumer_id = of_consumer and state = (select 'dead') and stored_at >= now() - settings.retention
       and (inbox_hash is null or inbox_hash = origin_hash and failed_at is not null)
       and exists (select from {schema}.instance
                   where consumer_id = of_consumer and (opens_envelopes or not identifies_by_origin))
     order by stored_at limit 1)) as at
  from settings
)
select at - retention, least(at, now() - retention) from horizon
$$;

-- The topic or queue in an origin such as kafka:payments/3@1207.
create function {schema}.source_of(origin text) returns text
language sql immutable
as $$ select split_part(substr(origin, strpos(origin, ':') + 1), '/', 1) $$;

-- Whether a message was sent after another of its key that was stored before it. It need not be, since
-- Kafka can be rewound. Null if that is unknown: a lower offset with a later time is a producer's
-- wrong clock or a topic that was created anew, and across partitions there are only the clocks.
create function {schema}.came_after(origin text, sent_at bigint, other text, other_sent_at bigint)
returns boolean
language sql immutable
as $$
  select case
    when origin !~ '^kafka:[^@]*@-?[0-9]+$' or other !~ '^kafka:[^@]*@-?[0-9]+$' then true
    when split_part(origin, '@', 1) <> split_part(other, '@', 1) then nullif(sent_at >= other_sent_at, false)
    when split_part(origin, '@', 2)::numeric >= split_part(other, '@', 2)::numeric then true
    when sent_at <= other_sent_at then false
  end
$$;

-- Whether a live instance of the consumer reads this topic or queue.
create function {schema}.is_read(consumer integer, source text) returns boolean
language sql stable
as $$
  select exists (
    select from {schema}.instance
    where consumer_id = consumer and seen_at > now() - interval '15 seconds'
      and (sources = '{}' or source = any (sources)))
$$;

-- Whether an instance that reads these sources may run a stored message. An imported one may come
-- from a topic that nobody reads, and is then anybody's.
create function {schema}.may_run(sources text[], consumer integer, origin text, risks text[]) returns boolean
language sql stable
as $$
  select sources = '{}' or {schema}.source_of(origin) = any (sources)
      or 'imported' = any (risks) and not {schema}.is_read(consumer, {schema}.source_of(origin))
$$;

-- Of the versions whose instances count, the one that was the last to appear. Null if there is none.
create function {schema}.newest_version(consumer integer) returns text
language sql stable
as $$
  select version from {schema}.instance
  where consumer_id = consumer and ordering is not null and version is not null
  group by version order by min(started_at) desc limit 1
$$;

-- Whether an instance of this version must leave a replay's messages to a live one of another.
create function {schema}.is_for_other_version(replay bigint, own_version text) returns boolean
language sql stable
as $$
  select exists (
    select from {schema}.redrive r
    join {schema}.instance i on i.consumer_id = r.consumer_id and i.version = r.version
    where r.id = replay and r.version <> own_version and i.seen_at > now() - interval '15 seconds')
$$;

-- An instance of schema 1 would take any replay for a redrive, and a reprocessed record for a new message.
-- No other kind starts while such an instance has a row, and its first heartbeat ends those that have.
create function {schema}.stop_replays() returns trigger
language plpgsql
as $$
begin
  update {schema}.redrive
  set state = 'stopped', ended_at = now(), stopped_because = 'an instance of Backstop 0.1.0 has started'
  where consumer_id = new.consumer_id and kind <> 'redrive' and state in ('planned', 'canary', 'running');
  if exists (select from {schema}.redrive where consumer_id = new.consumer_id and kind = 'reprocess') then
    with gone as (
      delete from {schema}.message
      where consumer_id = new.consumer_id and state = 'parked' and reprocess_of is not null
      returning id, redrive_id
    )
    update {schema}.redrive_item i set state = 'skipped', because = 'first-release'
    from gone where i.redrive_id = gone.redrive_id and i.message_id = gone.id;
  end if;
  return null;
end $$;
create trigger stop_replays after insert on {schema}.instance
for each row when (new.version is null) execute function {schema}.stop_replays();

-- The one definition of a verdict, for people and for the check when a redriven message runs.
create or replace view {schema}.judged_message as
select m.id, m.consumer_id, m.state, m.origin_hash, m.key_hash, m.inbox_hash, m.stored_at, m.origin, m.key,
       m.payload, m.headers, m.timestamp, m.sequence_number, m.due_at, m.attempts, m.waiting_since,
       m.strikes, m.struck_lease, m.alone_lease, m.kind, m.cause, m.summary, m.reason, m.stack_trace,
       m.history, m.failed_at, m.needs_fix, m.overtaken, m.risks, m.accepted_risks, m.objection,
       m.edited_payload, m.redrives, m.redrives_before, m.redrive_id, m.attempts_before,
       case when r.conflict or r.imported or r.rule or r.in_doubt or r.overtaken or r.stale then 'unsafe'
            when m.needs_fix then 'needs-fix'
            else 'safe' end as verdict,
       array_remove(array[
         case when r.in_doubt then 'in-doubt' end, case when r.overtaken then 'overtaken' end,
         case when r.conflict then 'conflict' end, case when r.stale then 'stale' end,
         case when r.imported then 'imported' end, case when r.rule then 'rule' end], null) as open_risks,
       m.redrives - m.redrives_before >= c.max_redrives as capped,
       m.effects_hash, m.watched, m.rival_hash, m.reprocess_of
from {schema}.message m
join {schema}.consumer c on c.id = m.consumer_id
cross join lateral (
  select exists (select from {schema}.step s where s.inbox_hash = m.inbox_hash and s.state = 'intent')
           or exists (select from {schema}.step s where s.origin_hash = m.origin_hash and s.state = 'intent') as in_doubt,
         ((m.overtaken or c.ordering <> 'none' and m.stored_at <= c.unordered_until)
             and c.when_overtaken <> 'replay' or 'overtaken' = any (m.risks))
           and 'overtaken' <> all (m.accepted_risks) as overtaken,
         (m.stored_at < now() - c.replay_window or m.inbox_hash = m.origin_hash and m.stored_at < c.pruned_before
             or 'stale' = any (m.risks))
           and 'stale' <> all (m.accepted_risks) as stale,
         'conflict' = any (m.risks) and 'conflict' <> all (m.accepted_risks) as conflict,
         'imported' = any (m.risks) and 'imported' <> all (m.accepted_risks) as imported,
         'rule' = any (m.risks) and 'rule' <> all (m.accepted_risks) as rule
) r;

update {schema}.instance set identifies_by_origin = true; -- each may, and schema 1 did not record it

update {schema}.instance i
set ordering = c.ordering, when_overtaken = c.when_overtaken, retention = c.retention,
    replay_window = c.replay_window, max_redrives = c.max_redrives
from {schema}.consumer c
where c.id = i.consumer_id and i.seen_at > now() - interval '15 seconds';

update {schema}.consumer c
set sources = array(select distinct {schema}.source_of(origin) from {schema}.message where consumer_id = c.id),
    unordered_until = case when ordering = 'none' then 'infinity' else unordered_until end;

-- Dead letters that were stored without ordering, by a consumer that has since turned it on.
update {schema}.message m set risks = risks || '{overtaken}'
from {schema}.consumer c
where c.id = m.consumer_id and c.ordering <> 'none' and c.when_overtaken <> 'replay'
  and m.failed_at is not null and m.key is not null and m.key_hash = m.origin_hash
  and 'overtaken' <> all (m.risks);

-- Parked messages that have taken a step under their idempotency key.
insert into {schema}.reservation (inbox_hash, consumer_id, origin_hash, digest, content_digest)
select inbox_hash, consumer_id, origin_hash, digest, digest
from {schema}.message m,
     lateral (select ('x' || encode(substr(sha256(payload), 1, 8), 'hex'))::bit(64)::bigint as digest) payload
where state = 'parked' and inbox_hash <> origin_hash and m.payload is not null
  and exists (select from {schema}.step s where s.inbox_hash = m.inbox_hash and s.origin_hash = m.origin_hash)
on conflict do nothing;

-- A reconciliation's items are its missing records, numbered from 1. A reprocess keeps none that succeeded.
alter table {schema}.redrive_item
  add column origin text,  -- of a record that is no dead letter
  add column cause text,   -- the message's when planned; in a rehearsal, that of its new failure
  add column because text; -- the summary of its failure, or the label of the reason for skipping it

-- Why a redrive has just skipped a message that had this many redrives when planned. Null if it is gone.
create function {schema}.why_skipped(message bigint, planned_redrives integer) returns text
language sql stable
as $$
  select case when m.state = 'parked' or m.redrives <> planned_redrives then 'redriven'
              else coalesce(m.open_risks[1], nullif(m.verdict, 'safe'),
                            case when m.capped then 'capped'
                                 when 'imported' <> all (m.risks)
                                      and not {schema}.is_read(m.consumer_id, {schema}.source_of(m.origin)) then 'unread'
                                 else 'blocked' end) end
  from {schema}.judged_message m where m.id = message
$$;
