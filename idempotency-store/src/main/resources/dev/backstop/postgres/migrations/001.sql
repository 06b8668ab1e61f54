-- Lock order, for every transaction: redrive, key rows (sorted), inbox rows (sorted), the rest.
-- A message row changes only under the lock of its key row.
-- There are no foreign keys on the busy tables: each check would lock the consumer's row.

-- The settings are those of the instance that started last.
create table {schema}.consumer (
  id             integer generated always as identity primary key,
  name           text not null unique,
  ordering       text not null check (ordering in ('none', 'key', 'key-blocking')),
  when_overtaken text not null check (when_overtaken in ('unsafe', 'replay', 'discard')),
  retention      interval not null,
  replay_window  interval not null,
  max_redrives   integer not null,
  paused_because text -- an operator's reason
);

create table {schema}.instance (
  id             uuid primary key,
  consumer_id    integer not null references {schema}.consumer,
  name           text not null,
  started_at     timestamptz not null default now(),
  seen_at        timestamptz not null default now(),
  paused_because text
);

create type {schema}.outcome as enum ('done', 'dead', 'discarded');

-- The arbiter: every final outcome claims a row here, and the first claim wins.
create table {schema}.inbox (
  hash          uuid primary key,
  digest        bigint not null,
  retained_from timestamptz not null default now(),
  consumer_id   integer not null,
  outcome       {schema}.outcome not null
);
create index inbox_by_age on {schema}.inbox (consumer_id, retained_from);

-- One row for each key that has a parked or dead message. While it exists, new messages of the key
-- park. A message without a key has a row to itself.
create table {schema}.key (
  hash         uuid primary key,
  consumer_id  integer not null,
  due_at       timestamptz, -- when its first message is due or its lease expires; null if neither
  lease        uuid,
  read_through bigint       -- the last message read under the lease
) with (autovacuum_vacuum_scale_factor = 0.02);
create index key_by_due on {schema}.key (consumer_id, due_at) where due_at is not null;

-- Parked messages and dead letters. A row is deleted when its message is done or discarded.
create table {schema}.message (
  -- Drawn under the key's lock, so it is also the message's place within its key.
  id              bigint generated always as identity primary key,
  consumer_id     integer not null,
  state           text not null check (state in ('parked', 'dead')),
  origin_hash     uuid not null unique,
  key_hash        uuid not null,
  inbox_hash      uuid, -- null until it is decoded; a dead letter owns this inbox row
  stored_at       timestamptz not null default now(),

  -- As the broker delivered it.
  origin          text not null,
  key             bytea,
  payload         bytea,
  headers         bytea not null,
  timestamp       bigint not null,
  sequence_number numeric,

  -- While parked.
  due_at          timestamptz not null default now(),
  attempts        integer not null default 0,
  waiting_since   timestamptz, -- since when it fails without spending attempts
  strikes         smallint not null default 0,
  struck_lease    uuid,        -- whose expiry gave the last strike
  alone_lease     uuid,        -- under which it is running alone

  -- The last failure, and the latest attempts as {attempt, failedAt, kind, reason, instance}.
  kind            text,
  cause           text,
  summary         text,
  reason          text,
  stack_trace     text,
  history         jsonb not null default '[]',

  -- The evidence for its verdict, kept through a redrive.
  failed_at       timestamptz, -- when it last became a dead letter; null if it never did
  needs_fix       boolean not null default false,
  overtaken       boolean not null default false,
  risks           text[] not null default '{}', -- conflict, imported, rule, and any that an import brought
  accepted_risks  text[] not null default '{}',
  objection       text, -- the words of the consumer's replay rule
  edited_payload  bytea,

  redrives        integer not null default 0,
  redrives_before integer not null default 0, -- its redrives when a person last lifted the cap
  redrive_id      bigint,  -- set exactly while it is parked by a redrive
  attempts_before integer not null default 0 -- its attempts when it last became a dead letter
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_insert_scale_factor = 0.02);
create index message_by_key on {schema}.message (key_hash, state, id);
create index message_by_inbox on {schema}.message (inbox_hash) where inbox_hash is not null;
create index message_not_overtaken on {schema}.message (key_hash, id)
  where failed_at is not null and not overtaken;
create index message_parked on {schema}.message (consumer_id, id) include (stored_at)
  where state = 'parked';
-- Covers the verdict, so that counting dead letters reads no payload.
create index message_dead on {schema}.message (consumer_id, id)
  include (cause, kind, failed_at, stored_at, key_hash, inbox_hash, origin_hash, needs_fix, overtaken,
           risks, accepted_risks, redrives, redrives_before)
  where state = 'dead';
create index message_dead_by_cause on {schema}.message (cause, id) where state = 'dead';
create index message_dead_by_key on {schema}.message (substring(key, 1, 64), id)
  where state = 'dead' and key is not null;
create index message_dead_overtaken on {schema}.message (consumer_id, id)
  where state = 'dead' and overtaken;

-- The journal of at-most-once steps.
create table {schema}.step (
  inbox_hash    uuid not null,
  name          text not null,
  consumer_id   integer not null,
  state         text not null check (state in ('intent', 'happened')),
  nonce         uuid not null,
  origin_hash   uuid, -- finds the steps of a message that was parked undecoded
  instance      text not null,
  started_at    timestamptz not null default now(),
  deadline      timestamptz not null,
  result        bytea, -- JSON
  retained_from timestamptz not null default now(),
  primary key (inbox_hash, name)
);
create index step_in_doubt on {schema}.step (inbox_hash) where state = 'intent';
create index step_in_doubt_by_origin on {schema}.step (origin_hash) where state = 'intent';
create index step_by_origin on {schema}.step (origin_hash);
create index step_by_age on {schema}.step (consumer_id, retained_from);

-- Published messages and dead-letter copies. A row is deleted once the broker has it.
create table {schema}.outbox (
  id           bigint generated always as identity primary key, -- also its place within its key
  consumer_id  integer not null,
  destination  text not null,
  inbox_hash   uuid not null,    -- of the message that published it, or that it is a copy of
  is_copy      boolean not null,
  message_id   uuid not null,    -- its backstop-id header
  key_digest   bigint not null,  -- a message without a key has one to itself
  key          bytea,
  payload      bytea,
  headers      bytea not null,
  stored_at    timestamptz not null default clock_timestamp(),

  failures     integer not null default 0,
  retry_at     timestamptz,      -- its key waits until then
  set_aside_at timestamptz,      -- when the broker refused it for good; a person retries or drops it
  reason       text              -- why the last send failed
) with (autovacuum_vacuum_scale_factor = 0.02);
create index outbox_pending on {schema}.outbox (consumer_id, destination, id) where set_aside_at is null;
create index outbox_failing on {schema}.outbox (key_digest, id) where retry_at is not null;
create index outbox_set_aside on {schema}.outbox (consumer_id, id) where set_aside_at is not null;

-- Which instance sends a consumer's outbox to a destination.
create table {schema}.relay (
  consumer_id integer not null,
  destination text not null,
  lease       uuid not null,
  expires_at  timestamptz not null,
  primary key (consumer_id, destination)
);

-- The one definition of a verdict, for people and for the check when a redriven message runs.
create view {schema}.judged_message as
select m.*,
       case when r.conflict or r.imported or r.rule or r.in_doubt or r.overtaken or r.stale then 'unsafe'
            when m.needs_fix then 'needs-fix'
            else 'safe' end as verdict,
       array_remove(array[
         case when r.in_doubt then 'in-doubt' end, case when r.overtaken then 'overtaken' end,
         case when r.conflict then 'conflict' end, case when r.stale then 'stale' end,
         case when r.imported then 'imported' end, case when r.rule then 'rule' end], null) as open_risks,
       m.redrives - m.redrives_before >= c.max_redrives as capped
from {schema}.message m
join {schema}.consumer c on c.id = m.consumer_id
cross join lateral (
  select exists (select from {schema}.step s where s.inbox_hash = m.inbox_hash and s.state = 'intent')
           or exists (select from {schema}.step s where s.origin_hash = m.origin_hash and s.state = 'intent') as in_doubt,
         (m.overtaken and c.when_overtaken <> 'replay' or 'overtaken' = any (m.risks))
           and 'overtaken' <> all (m.accepted_risks) as overtaken,
         (m.stored_at < now() - c.replay_window or 'stale' = any (m.risks))
           and 'stale' <> all (m.accepted_risks) as stale,
         'conflict' = any (m.risks) and 'conflict' <> all (m.accepted_risks) as conflict,
         'imported' = any (m.risks) and 'imported' <> all (m.accepted_risks) as imported,
         'rule' = any (m.risks) and 'rule' <> all (m.accepted_risks) as rule
) r;

-- Whoever holds this row's lock feeds the redrive.
create table {schema}.redrive (
  id              bigint generated always as identity primary key,
  consumer_id     integer not null references {schema}.consumer,
  state           text not null default 'planned'
    check (state in ('planned', 'canary', 'running', 'finished', 'stopped', 'cancelled')),
  operator        text not null,
  reason          text not null default '',
  filter          text not null,
  max_messages    bigint,
  rate            double precision,
  canary          integer not null,
  planned_at      timestamptz not null default now(),
  started_at      timestamptz,
  ended_at        timestamptz,
  stopped_because text,

  -- Progress, kept here so that no step counts the whole of a large redrive's items.
  total           bigint not null default 0,
  processed       bigint not null default 0,
  failed          bigint not null default 0,
  skipped         bigint not null default 0,
  in_flight       bigint[] not null default '{}', -- the items that were fed and are not counted yet
  fed_through     bigint not null default 0, -- the place of the last item that was fed
  sample_ran      bigint not null default 0, -- the latest results, by which it stops itself
  sample_failed   bigint not null default 0,
  next_feed_at    timestamptz not null default now(), -- by its rate
  moved_at        timestamptz not null default now()
);
alter table {schema}.redrive alter in_flight set storage external; -- rewritten too often to compress

-- The dead letters that a redrive was confirmed for, and what became of each.
create table {schema}.redrive_item (
  redrive_id bigint not null,
  message_id bigint not null,
  place      bigint not null, -- in the order of feeding
  key_hash   uuid not null,
  redrives   integer not null default 0, -- the message's when planned: if it differs, it ran since
  state      text not null default 'pending' -- also while it is in flight
    check (state in ('pending', 'processed', 'failed', 'skipped')),
  primary key (redrive_id, message_id),
  unique (redrive_id, place)
) with (fillfactor = 50); -- each row is updated once, in place

-- What people changed, and why. Never pruned, so it holds nothing from a message.
create table {schema}.audit (
  id            bigint generated always as identity primary key,
  consumer_id   integer not null references {schema}.consumer,
  at            timestamptz not null default now(),
  operator      text not null,
  database_user text not null default session_user,
  action        text not null,
  detail        text not null,
  count         bigint not null,
  reason        text not null,
  redrive_id    bigint
);
create index audit_by_consumer on {schema}.audit (consumer_id, id);

-- The dead letters that one transaction of a change touched.
create table {schema}.audit_batch (
  audit_id    bigint not null references {schema}.audit,
  first_id    bigint not null,
  last_id     bigint not null,
  message_ids bigint[] not null,
  primary key (audit_id, first_id)
);

-- Keeps imports from bringing an erased message back. Never pruned.
create table {schema}.erased (
  origin_hash uuid primary key
);
