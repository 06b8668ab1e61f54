SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA backstop;
CREATE TYPE backstop.outcome AS ENUM (
    'done',
    'dead',
    'discarded',
    'expired',
    'ignored'
);
CREATE FUNCTION backstop.came_after(origin text, sent_at bigint, other text, other_sent_at bigint) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $_$
  select case
    when origin !~ '^kafka:[^@]*@-?[0-9]+$' or other !~ '^kafka:[^@]*@-?[0-9]+$' then true
    when split_part(origin, '@', 1) <> split_part(other, '@', 1) then nullif(sent_at >= other_sent_at, false)
    when split_part(origin, '@', 2)::numeric >= split_part(other, '@', 2)::numeric then true
    when sent_at <= other_sent_at then false
  end
$_$;
CREATE FUNCTION backstop.inbox_claim(hashes uuid[], digests bigint[], content_digests bigint[], dead boolean[], of_consumer integer) RETURNS SETOF uuid
    LANGUAGE plpgsql
    AS $$
begin
  -- Twins are rare here, since each hash was looked up before, and "on conflict" makes a row half as dear again.
  -- A few rows are not worth the subtransaction.
  if cardinality(hashes) >= 20 then
    begin
      insert into "backstop".inbox (hash, digest, content_digest, consumer_id, outcome)
      select c.hash, c.digest, nullif(c.content, c.digest), of_consumer,
             case when c.is_dead then 'dead'::"backstop".outcome else 'done' end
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
      insert into "backstop".inbox (hash, digest, content_digest, consumer_id, outcome)
      select c.hash, c.digest, nullif(c.content, c.digest), of_consumer,
             case when c.is_dead then 'dead'::"backstop".outcome else 'done' end
      from c
      on conflict do nothing
      returning hash
    )
    select hash from c
    where (select count(*) from won) < (select count(*) from c) and hash not in (select hash from won);
end $$;
CREATE FUNCTION backstop.inbox_horizon(of_consumer integer) RETURNS TABLE(expired_before timestamp with time zone, stale_before timestamp with time zone)
    LANGUAGE sql STABLE
    AS $$
with settings as (
  select retention, pruned_before from "backstop".consumer where id = of_consumer
), horizon as materialized (
  select retention, least(
    now(),
    (select stored_at from "backstop".message m
     where consumer_id = of_consumer and state = (select 'parked') and stored_at >= settings.pruned_before
       and (inbox_hash is null or inbox_hash = origin_hash and failed_at is not null)
       and (stored_at >= now() - settings.retention
            or (select due_at from "backstop".key where hash = m.key_hash) is not null)
     order by stored_at limit 1),
    (select stored_at from "backstop".message
     where consumer_id = of_consumer and state = (select 'dead') and stored_at >= now() - settings.retention
       and (inbox_hash is null or inbox_hash = origin_hash and failed_at is not null)
       and exists (select from "backstop".instance
                   where consumer_id = of_consumer and (opens_envelopes or not identifies_by_origin))
     order by stored_at limit 1)) as at
  from settings
)
select at - retention, least(at, now() - retention) from horizon
$$;
CREATE FUNCTION backstop.inbox_rows(hashes uuid[]) RETURNS TABLE(hash uuid, digest bigint, content_digest bigint, outcome backstop.outcome, retained_from timestamp with time zone)
    LANGUAGE sql STABLE
    AS $$ select hash, digest, content_digest, outcome, retained_from from "backstop".inbox where hash = any (hashes) $$;
CREATE FUNCTION backstop.is_for_other_version(replay bigint, own_version text) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
  select exists (
    select from "backstop".redrive r
    join "backstop".instance i on i.consumer_id = r.consumer_id and i.version = r.version
    where r.id = replay and r.version <> own_version and i.seen_at > now() - interval '15 seconds')
$$;
CREATE FUNCTION backstop.is_read(consumer integer, source text) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
  select exists (
    select from "backstop".instance
    where consumer_id = consumer and seen_at > now() - interval '15 seconds'
      and (sources = '{}' or source = any (sources)))
$$;
CREATE FUNCTION backstop.may_run(sources text[], consumer integer, origin text, risks text[]) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
  select sources = '{}' or "backstop".source_of(origin) = any (sources)
      or 'imported' = any (risks) and not "backstop".is_read(consumer, "backstop".source_of(origin))
$$;
CREATE FUNCTION backstop.newest_version(consumer integer) RETURNS text
    LANGUAGE sql STABLE
    AS $$
  select version from "backstop".instance
  where consumer_id = consumer and ordering is not null and version is not null
  group by version order by min(started_at) desc limit 1
$$;
CREATE FUNCTION backstop.source_of(origin text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$ select split_part(substr(origin, strpos(origin, ':') + 1), '/', 1) $$;
CREATE FUNCTION backstop.stop_replays() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  update "backstop".redrive
  set state = 'stopped', ended_at = now(), stopped_because = 'an instance of Backstop 0.1.0 has started'
  where consumer_id = new.consumer_id and kind <> 'redrive' and state in ('planned', 'canary', 'running');
  if exists (select from "backstop".redrive where consumer_id = new.consumer_id and kind = 'reprocess') then
    with gone as (
      delete from "backstop".message
      where consumer_id = new.consumer_id and state = 'parked' and reprocess_of is not null
      returning id, redrive_id
    )
    update "backstop".redrive_item i set state = 'skipped', because = 'first-release'
    from gone where i.redrive_id = gone.redrive_id and i.message_id = gone.id;
  end if;
  return null;
end $$;
CREATE FUNCTION backstop.why_skipped(message bigint, planned_redrives integer) RETURNS text
    LANGUAGE sql STABLE
    AS $$
  select case when m.state = 'parked' or m.redrives <> planned_redrives then 'redriven'
              else coalesce(m.open_risks[1], nullif(m.verdict, 'safe'),
                            case when m.capped then 'capped'
                                 when 'imported' <> all (m.risks)
                                      and not "backstop".is_read(m.consumer_id, "backstop".source_of(m.origin)) then 'unread'
                                 else 'blocked' end) end
  from "backstop".judged_message m where m.id = message
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE backstop.applied_edit (
    origin_hash uuid NOT NULL,
    inbox_hash uuid NOT NULL,
    consumer_id integer NOT NULL,
    payload bytea,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE backstop.audit (
    id bigint NOT NULL,
    consumer_id integer NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    operator text NOT NULL,
    database_user text DEFAULT SESSION_USER NOT NULL,
    action text NOT NULL,
    detail text NOT NULL,
    count bigint NOT NULL,
    reason text NOT NULL,
    redrive_id bigint
);
CREATE TABLE backstop.audit_batch (
    audit_id bigint NOT NULL,
    first_id bigint NOT NULL,
    last_id bigint NOT NULL,
    message_ids bigint[] NOT NULL
);
ALTER TABLE backstop.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME backstop.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE backstop.consumer (
    id integer NOT NULL,
    name text NOT NULL,
    ordering text NOT NULL,
    when_overtaken text NOT NULL,
    retention interval NOT NULL,
    replay_window interval NOT NULL,
    max_redrives integer NOT NULL,
    paused_because text,
    sources text[] DEFAULT '{}'::text[] NOT NULL,
    ordering_changed_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    unordered_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    pruned_before timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    former_names text[] DEFAULT '{}'::text[] NOT NULL,
    retired_at timestamp with time zone,
    outbox_token uuid,
    key_check bytea,
    intake_paused_because text,
    intake_held_until timestamp with time zone,
    share_pauses jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT consumer_ordering_check CHECK ((ordering = ANY (ARRAY['none'::text, 'key'::text, 'key-blocking'::text]))),
    CONSTRAINT consumer_when_overtaken_check CHECK ((when_overtaken = ANY (ARRAY['unsafe'::text, 'replay'::text, 'discard'::text])))
);
ALTER TABLE backstop.consumer ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME backstop.consumer_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE backstop.departed_version (
    consumer_id integer NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE backstop.edit (
    message_id bigint NOT NULL,
    audit_id bigint NOT NULL,
    origin text NOT NULL,
    sha256_before bytea,
    sha256_after bytea NOT NULL
);
CREATE TABLE backstop.erased (
    origin_hash uuid NOT NULL
);
CREATE TABLE backstop.inbox (
    hash uuid NOT NULL,
    digest bigint NOT NULL,
    retained_from timestamp with time zone DEFAULT now() NOT NULL,
    consumer_id integer NOT NULL,
    outcome backstop.outcome NOT NULL,
    content_digest bigint
);
CREATE TABLE backstop.instance (
    id uuid NOT NULL,
    consumer_id integer NOT NULL,
    name text NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    paused_because text,
    steady_since timestamp with time zone DEFAULT now() NOT NULL,
    version text,
    slowed_because text[] DEFAULT '{}'::text[] NOT NULL,
    key_id text,
    replays text[] DEFAULT '{}'::text[] NOT NULL,
    ordering text,
    when_overtaken text,
    retention interval,
    replay_window interval,
    max_redrives integer,
    sources text[] DEFAULT '{}'::text[] NOT NULL,
    identifies_by_origin boolean DEFAULT false NOT NULL,
    opens_envelopes boolean DEFAULT false NOT NULL
);
CREATE TABLE backstop.message (
    id bigint NOT NULL,
    consumer_id integer NOT NULL,
    state text NOT NULL,
    origin_hash uuid NOT NULL,
    key_hash uuid NOT NULL,
    inbox_hash uuid,
    stored_at timestamp with time zone DEFAULT now() NOT NULL,
    origin text NOT NULL,
    key bytea,
    payload bytea,
    headers bytea NOT NULL,
    "timestamp" bigint NOT NULL,
    sequence_number numeric,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    waiting_since timestamp with time zone,
    strikes smallint DEFAULT 0 NOT NULL,
    struck_lease uuid,
    alone_lease uuid,
    kind text,
    cause text,
    summary text,
    reason text,
    stack_trace text,
    history jsonb DEFAULT '[]'::jsonb NOT NULL,
    failed_at timestamp with time zone,
    needs_fix boolean DEFAULT false NOT NULL,
    overtaken boolean DEFAULT false NOT NULL,
    risks text[] DEFAULT '{}'::text[] NOT NULL,
    accepted_risks text[] DEFAULT '{}'::text[] NOT NULL,
    objection text,
    edited_payload bytea,
    redrives integer DEFAULT 0 NOT NULL,
    redrives_before integer DEFAULT 0 NOT NULL,
    redrive_id bigint,
    attempts_before integer DEFAULT 0 NOT NULL,
    readable_view text,
    effects_hash uuid,
    rival_hash uuid,
    calls text[] DEFAULT '{}'::text[] NOT NULL,
    deferred_until timestamp with time zone,
    reprocess_of uuid,
    watched boolean DEFAULT false NOT NULL,
    started_lease uuid,
    CONSTRAINT message_state_check CHECK ((state = ANY (ARRAY['parked'::text, 'dead'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_insert_scale_factor='0.02');
CREATE TABLE backstop.step (
    inbox_hash uuid NOT NULL,
    name text NOT NULL,
    consumer_id integer NOT NULL,
    state text NOT NULL,
    nonce uuid NOT NULL,
    origin_hash uuid,
    instance text NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    deadline timestamp with time zone NOT NULL,
    result bytea,
    retained_from timestamp with time zone DEFAULT now() NOT NULL,
    look_up_at timestamp with time zone,
    CONSTRAINT step_state_check CHECK ((state = ANY (ARRAY['intent'::text, 'happened'::text])))
);
CREATE VIEW backstop.judged_message AS
 SELECT m.id,
    m.consumer_id,
    m.state,
    m.origin_hash,
    m.key_hash,
    m.inbox_hash,
    m.stored_at,
    m.origin,
    m.key,
    m.payload,
    m.headers,
    m."timestamp",
    m.sequence_number,
    m.due_at,
    m.attempts,
    m.waiting_since,
    m.strikes,
    m.struck_lease,
    m.alone_lease,
    m.kind,
    m.cause,
    m.summary,
    m.reason,
    m.stack_trace,
    m.history,
    m.failed_at,
    m.needs_fix,
    m.overtaken,
    m.risks,
    m.accepted_risks,
    m.objection,
    m.edited_payload,
    m.redrives,
    m.redrives_before,
    m.redrive_id,
    m.attempts_before,
        CASE
            WHEN (r.conflict OR r.imported OR r.rule OR r.in_doubt OR r.overtaken OR r.stale) THEN 'unsafe'::text
            WHEN m.needs_fix THEN 'needs-fix'::text
            ELSE 'safe'::text
        END AS verdict,
    array_remove(ARRAY[
        CASE
            WHEN r.in_doubt THEN 'in-doubt'::text
            ELSE NULL::text
        END,
        CASE
            WHEN r.overtaken THEN 'overtaken'::text
            ELSE NULL::text
        END,
        CASE
            WHEN r.conflict THEN 'conflict'::text
            ELSE NULL::text
        END,
        CASE
            WHEN r.stale THEN 'stale'::text
            ELSE NULL::text
        END,
        CASE
            WHEN r.imported THEN 'imported'::text
            ELSE NULL::text
        END,
        CASE
            WHEN r.rule THEN 'rule'::text
            ELSE NULL::text
        END], NULL::text) AS open_risks,
    ((m.redrives - m.redrives_before) >= c.max_redrives) AS capped,
    m.effects_hash,
    m.watched,
    m.rival_hash,
    m.reprocess_of
   FROM ((backstop.message m
     JOIN backstop.consumer c ON ((c.id = m.consumer_id)))
     CROSS JOIN LATERAL ( SELECT ((EXISTS ( SELECT
                   FROM backstop.step s
                  WHERE ((s.inbox_hash = m.inbox_hash) AND (s.state = 'intent'::text)))) OR (EXISTS ( SELECT
                   FROM backstop.step s
                  WHERE ((s.origin_hash = m.origin_hash) AND (s.state = 'intent'::text))))) AS in_doubt,
            ((((m.overtaken OR ((c.ordering <> 'none'::text) AND (m.stored_at <= c.unordered_until))) AND (c.when_overtaken <> 'replay'::text)) OR ('overtaken'::text = ANY (m.risks))) AND ('overtaken'::text <> ALL (m.accepted_risks))) AS overtaken,
            (((m.stored_at < (now() - c.replay_window)) OR ((m.inbox_hash = m.origin_hash) AND (m.stored_at < c.pruned_before)) OR ('stale'::text = ANY (m.risks))) AND ('stale'::text <> ALL (m.accepted_risks))) AS stale,
            (('conflict'::text = ANY (m.risks)) AND ('conflict'::text <> ALL (m.accepted_risks))) AS conflict,
            (('imported'::text = ANY (m.risks)) AND ('imported'::text <> ALL (m.accepted_risks))) AS imported,
            (('rule'::text = ANY (m.risks)) AND ('rule'::text <> ALL (m.accepted_risks))) AS rule) r);
CREATE TABLE backstop.key (
    hash uuid NOT NULL,
    consumer_id integer NOT NULL,
    due_at timestamp with time zone,
    lease uuid,
    read_through bigint,
    deferred_until timestamp with time zone,
    held_by bigint
)
WITH (autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE backstop.message ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME backstop.message_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE backstop.migration (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE backstop.outbox (
    id bigint NOT NULL,
    consumer_id integer NOT NULL,
    destination text NOT NULL,
    inbox_hash uuid NOT NULL,
    is_copy boolean NOT NULL,
    message_id uuid NOT NULL,
    key_digest bigint NOT NULL,
    key bytea,
    payload bytea,
    headers bytea NOT NULL,
    stored_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    retry_at timestamp with time zone,
    set_aside_at timestamp with time zone,
    reason text
)
WITH (autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE backstop.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME backstop.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE backstop.rate_limit (
    dependency text NOT NULL,
    key_digest bigint NOT NULL,
    next_at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE backstop.redrive (
    id bigint NOT NULL,
    consumer_id integer NOT NULL,
    state text DEFAULT 'planned'::text NOT NULL,
    operator text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    filter text NOT NULL,
    max_messages bigint,
    rate double precision,
    canary integer NOT NULL,
    planned_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    stopped_because text,
    total bigint DEFAULT 0 NOT NULL,
    processed bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    in_flight bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    fed_through bigint DEFAULT 0 NOT NULL,
    sample_ran bigint DEFAULT 0 NOT NULL,
    sample_failed bigint DEFAULT 0 NOT NULL,
    next_feed_at timestamp with time zone DEFAULT now() NOT NULL,
    moved_at timestamp with time zone DEFAULT now() NOT NULL,
    kind text DEFAULT 'redrive'::text NOT NULL,
    holds_keys boolean DEFAULT false NOT NULL,
    version text,
    automatic boolean DEFAULT false NOT NULL,
    cause text,
    superseded boolean DEFAULT false NOT NULL,
    carrier uuid,
    term integer DEFAULT 0 NOT NULL,
    former_carriers uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    audit_id bigint,
    since timestamp with time zone,
    until timestamp with time zone,
    key bytea,
    repairs boolean DEFAULT false NOT NULL,
    publishes boolean DEFAULT false NOT NULL,
    cautions text[],
    CONSTRAINT redrive_kind_check CHECK ((kind = ANY (ARRAY['redrive'::text, 'rehearsal'::text, 'reconciliation'::text, 'reprocess'::text]))),
    CONSTRAINT redrive_state_check CHECK ((state = ANY (ARRAY['planned'::text, 'canary'::text, 'running'::text, 'finished'::text, 'stopped'::text, 'cancelled'::text])))
);
ALTER TABLE ONLY backstop.redrive ALTER COLUMN in_flight SET STORAGE EXTERNAL;
ALTER TABLE backstop.redrive ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME backstop.redrive_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE backstop.redrive_item (
    redrive_id bigint NOT NULL,
    message_id bigint NOT NULL,
    place bigint NOT NULL,
    key_hash uuid NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL,
    origin text,
    cause text,
    because text,
    CONSTRAINT redrive_item_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'processed'::text, 'failed'::text, 'skipped'::text])))
)
WITH (fillfactor='50');
CREATE TABLE backstop.relay (
    consumer_id integer NOT NULL,
    destination text NOT NULL,
    lease uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE backstop.replay_count (
    redrive_id bigint NOT NULL,
    what text NOT NULL,
    name text NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE backstop.replay_cursor (
    redrive_id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    next_offset bigint NOT NULL,
    end_offset bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE backstop.reservation (
    inbox_hash uuid NOT NULL,
    consumer_id integer NOT NULL,
    origin_hash uuid NOT NULL,
    digest bigint NOT NULL,
    content_digest bigint NOT NULL,
    made_at timestamp with time zone DEFAULT now() NOT NULL,
    check_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE backstop.timer (
    id bigint NOT NULL,
    consumer_id integer NOT NULL,
    destination text NOT NULL,
    due_at timestamp with time zone NOT NULL,
    inbox_hash uuid NOT NULL,
    message_id uuid NOT NULL,
    key_digest bigint NOT NULL,
    key bytea,
    payload bytea,
    headers bytea NOT NULL,
    stored_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE backstop.timer ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME backstop.timer_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO backstop.applied_edit VALUES ('43d4b1c3-26a1-ea52-3ae9-28cded328873', '8488709d-314f-cdfb-bf31-8acfbbe66402', 2, '\xff424b53544f5001016161d0809c1cc7958334fce78b129409f7738f76b669194a328ec5580dd556be55d305c62b9f9157b5e0f77f4bbb24', '2027-01-01 02:19:53.504819+00');
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (1, 1, '2027-01-01 02:19:49.932227+00', 'on-call', 'postgres', 'mark-fixed', 'kind=permanent', 7, 'fixed', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (2, 1, '2027-01-01 02:19:49.994821+00', 'on-call', 'postgres', 'approve', 'risk=overtaken key=(6 bytes)', 1, 'order does not matter', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (3, 1, '2027-01-01 02:19:50.055595+00', 'on-call', 'postgres', 'edit', 'id=6', 1, 'a typo', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (4, 1, '2027-01-01 02:19:50.12565+00', 'on-call', 'postgres', 'erase', 'key=(6 bytes)', 1, 'asked for', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (5, 1, '2027-01-01 02:19:50.152143+00', 'on-call', 'postgres', 'discard', 'key=(9 bytes)', 1, 'not needed', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (6, 1, '2027-01-01 02:19:50.229256+00', 'on-call', 'postgres', 'redrive', 'redrive=1 key=(8 bytes)', 1, 'go', 1);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (7, 1, '2027-01-01 02:19:50.618005+00', 'on-call', 'postgres', 'import', 'from=sqs:old-dlq.fifo', 1, 'moving over', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (8, 1, '2027-01-01 02:19:50.712597+00', 'on-call', 'postgres', 'pause', 'consumer=ledger', 0, 'upgrading', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (9, 2, '2027-01-01 02:19:52.223324+00', 'on-call', 'postgres', 'rename', 'from=plastic to=cards', 0, 'a better name', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (10, 2, '2027-01-01 02:19:53.240887+00', 'on-call', 'postgres', 'edit', 'id=22', 1, 'a typo', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (11, 2, '2027-01-01 02:19:53.269173+00', 'on-call', 'postgres', 'edit', 'id=23', 1, 'a typo', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (12, 2, '2027-01-01 02:19:53.34418+00', 'on-call', 'postgres', 'redrive', 'redrive=3 consumer=cards ids=[22]', 1, 'go', 3);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (13, 2, '2027-01-01 02:19:53.623573+00', 'on-call', 'postgres', 'rehearse', 'rehearsal=4 consumer=cards', 5, 'is it fixed?', 4);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (14, 2, '2027-01-01 02:19:54.530104+00', 'backstop', 'postgres', 'mark-fixed', 'rehearsal=4 version=2', 1, 'they passed their rehearsal', 4);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (15, 2, '2027-01-01 02:19:55.302952+00', 'on-call', 'postgres', 'reconcile', 'reconciliation=5 since=2027-01-01T02:19:50.740961830Z', 12, 'audit', 5);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (16, 2, '2027-01-01 02:19:56.668615+00', 'on-call', 'postgres', 'reprocess', 'reprocess=6 since=2027-01-01T02:19:50.740961830Z key=(5 bytes)', 12, 'wrong tax', 6);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (17, 2, '2027-01-01 02:19:57.519185+00', 'on-call', 'postgres', 'mark-fixed', 'consumer=cards ids=[21, 26]', 1, 'fixed', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (18, 2, '2027-01-01 02:19:57.579271+00', 'on-call', 'postgres', 'redrive', 'redrive=7 consumer=cards ids=[21, 26]', 2, 'go', 7);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (19, 2, '2027-01-01 02:19:57.974028+00', 'on-call', 'postgres', 'view', 'ids=[23]', 1, 'shown', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (20, 2, '2027-01-01 02:19:57.990877+00', 'on-call', 'postgres', 'search', 'consumer=cards where:card=(1 characters)', 0, 'searched', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (21, 2, '2027-01-01 02:19:58.251362+00', 'on-call', 'postgres', 'export', 'consumer=cards', 4, 'exported', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (22, 2, '2027-01-01 02:19:58.463167+00', 'on-call', 'postgres', 'pause', 'consumer=cards intake', 0, 'upgrading', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (23, 3, '2027-01-01 02:19:58.79279+00', 'backstop', 'postgres', 'rehearse', 'rehearsal=8 untried by version 2', 1, 'autoRedrive: version 2 is running', 8);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (24, 3, '2027-01-01 02:19:59.610462+00', 'backstop', 'postgres', 'mark-fixed', 'rehearsal=8 version=2', 1, 'they passed their rehearsal', 8);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (25, 3, '2027-01-01 02:19:59.625208+00', 'backstop', 'postgres', 'redrive', 'redrive=9 passed rehearsal=8', 1, 'autoRedrive: they passed their rehearsal on version 2', 9);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (26, 3, '2027-01-01 02:20:00.601522+00', 'on-call', 'postgres', 'retire', 'consumer=healed', 0, 'not needed', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (27, 4, '2027-01-01 02:20:02.488389+00', 'backstop', 'postgres', 'pause', 'intake version=1', 0, '10 of the last 10 messages became dead letters, which reaches maxDeadLetterShare (0.1)', NULL);
INSERT INTO backstop.audit_batch VALUES (1, 4, 11, '{4,5,6,7,8,9,11}');
INSERT INTO backstop.audit_batch VALUES (2, 8, 8, '{8}');
INSERT INTO backstop.audit_batch VALUES (3, 6, 6, '{6}');
INSERT INTO backstop.audit_batch VALUES (4, 4, 4, '{4}');
INSERT INTO backstop.audit_batch VALUES (5, 5, 5, '{5}');
INSERT INTO backstop.audit_batch VALUES (7, 18, 18, '{18}');
INSERT INTO backstop.audit_batch VALUES (10, 22, 22, '{22}');
INSERT INTO backstop.audit_batch VALUES (11, 23, 23, '{23}');
INSERT INTO backstop.audit_batch VALUES (14, 26, 26, '{26}');
INSERT INTO backstop.audit_batch VALUES (17, 21, 21, '{21}');
INSERT INTO backstop.audit_batch VALUES (19, 23, 23, '{23}');
INSERT INTO backstop.audit_batch VALUES (21, 19, 26, '{19,23,25,26}');
INSERT INTO backstop.audit_batch VALUES (24, 29, 29, '{29}');
INSERT INTO backstop.consumer OVERRIDING SYSTEM VALUE VALUES (1, 'ledger', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, 'upgrading', '{release-payments}', '-infinity', '-infinity', '-infinity', '{}', NULL, NULL, NULL, NULL, NULL, '{}');
INSERT INTO backstop.consumer OVERRIDING SYSTEM VALUE VALUES (2, 'cards', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, NULL, '{release-cards}', '-infinity', '-infinity', '-infinity', '{plastic}', NULL, NULL, '\xff424b53544f50010161614e9edee4dfb5a0428a1c0e0b847de15ae68d0a8d49957b6d03c2017184', 'upgrading', NULL, '{}');
INSERT INTO backstop.consumer OVERRIDING SYSTEM VALUE VALUES (3, 'healed', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, NULL, '{}', '-infinity', '-infinity', '1927-01-26 02:20:00.601522+00', '{}', '2027-01-01 02:20:00.601522+00', NULL, NULL, NULL, NULL, '{}');
INSERT INTO backstop.consumer OVERRIDING SYSTEM VALUE VALUES (4, 'broken', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, NULL, '{}', '-infinity', '-infinity', '-infinity', '{}', NULL, NULL, NULL, NULL, NULL, '{"1": "10 of the last 10 messages became dead letters, which reaches maxDeadLetterShare (0.1)"}');
INSERT INTO backstop.consumer OVERRIDING SYSTEM VALUE VALUES (5, 'shop', 'none', 'unsafe', '00:00:00', '00:00:00', 0, NULL, '{}', '-infinity', '-infinity', '-infinity', '{}', NULL, 'da0f937a-d589-4372-8c4d-e7d1401a6f85', NULL, NULL, NULL, '{}');
INSERT INTO backstop.departed_version VALUES (2, '1', '2027-01-01 02:19:51.759023+00');
INSERT INTO backstop.departed_version VALUES (3, '1', '2027-01-01 02:19:58.698383+00');
INSERT INTO backstop.departed_version VALUES (3, '2', '2027-01-01 02:20:00.210442+00');
INSERT INTO backstop.edit VALUES (6, 3, 'kafka:release-payments/2@2', '\x0d5e164facca9036fdb1dd2ecb812b6642ea782d018d152459db3afa9925df3a', '\x5acaef82ded39051f2277c4b452bd55db3f4d82ca8af8817cf299a2a3ee62846');
INSERT INTO backstop.edit VALUES (22, 10, 'kafka:release-cards/0@8', '\x0d5e164facca9036fdb1dd2ecb812b6642ea782d018d152459db3afa9925df3a', '\x5acaef82ded39051f2277c4b452bd55db3f4d82ca8af8817cf299a2a3ee62846');
INSERT INTO backstop.edit VALUES (23, 11, 'kafka:release-cards/0@6', '\x2c0634ebb826292433f9174935a33fd1f87ac19434dca4d581fc56c46476d0ee', '\xb194ea360ea663af845806a3408ef59ae2ac3646bd6c425db1ea4f8de115cf5c');
INSERT INTO backstop.erased VALUES ('66bdb5f5-8256-7d9f-2f8c-71bdd3ec516c');
INSERT INTO backstop.inbox VALUES ('908fe2ac-7898-5a36-05cc-943fe5021d06', 6534474336236945162, '2027-01-01 02:19:48.362882+00', 1, 'done', NULL);
INSERT INTO backstop.inbox VALUES ('abb2fe16-752c-e789-4e1f-583e5e3ae26b', 0, '2027-01-01 02:19:48.740686+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('ce5b5982-e711-9032-dc2f-1a747dd7b5e2', 963231901761048630, '2027-01-01 02:19:48.927641+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('32d209f8-e087-5ce6-a73c-eaf04ce95d57', 5779527164152459992, '2027-01-01 02:19:48.927641+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('5c398ce5-e346-ca25-08d6-9552cbf57d54', 1446482787895364035, '2027-01-01 02:19:48.927641+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('74b800d5-83e9-f138-aa10-8a3eb2a99af5', 0, '2027-01-01 02:19:48.927641+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('7afb2598-bfb0-97f9-b166-4f1f3b2ff4fd', -2492473714359730852, '2027-01-01 02:19:48.927641+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('7c588d31-749e-f57c-65e8-5a03e5b3f8ee', 0, '2027-01-01 02:19:48.927641+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('444a0d70-8203-4c2a-53ac-34264f42192c', 3172281174540560676, '2027-01-01 02:19:49.111705+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('0096af26-8b68-7ccb-575f-efc1d1746f6b', 4438396229856141958, '2027-01-01 02:19:49.175389+00', 1, 'done', NULL);
INSERT INTO backstop.inbox VALUES ('04e2c37f-982f-e2ce-3a8e-4b7ed39da122', -3165589393848684165, '2027-01-01 02:19:49.175389+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('eee6579c-61aa-545d-b845-2d1898278ea2', -5006994850953354864, '2027-01-01 02:19:49.80447+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('807083a6-1cab-8926-26c7-b4f3176af288', 7086643672215886428, '2027-01-01 02:19:50.12565+00', 1, 'discarded', NULL);
INSERT INTO backstop.inbox VALUES ('5c82bc89-e9cc-57f6-9080-1712d851c941', -8967236172162388967, '2027-01-01 02:19:50.152143+00', 1, 'discarded', NULL);
INSERT INTO backstop.inbox VALUES ('11a9a2ec-98b9-cd44-d1fe-92a74448ef57', -5720467220416975883, '2027-01-01 02:19:50.509519+00', 1, 'done', NULL);
INSERT INTO backstop.inbox VALUES ('b0c35af9-8da6-51df-ccd7-56c7a4e22ef2', 0, '2027-01-01 02:19:50.618005+00', 1, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('f998bdef-3ffe-155d-7bd6-b5daf29cf485', 8112530432053829928, '2027-01-01 02:19:51.637961+00', 2, 'done', 6534474336236945162);
INSERT INTO backstop.inbox VALUES ('4228014c-b076-9025-e84c-6fd20453d7f6', 0, '2027-01-01 02:19:52.628202+00', 2, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('d0e7d64f-717a-0e2c-d93b-be70b6ab63a6', -1144240203591102703, '2027-01-01 02:19:52.637211+00', 2, 'ignored', -834897850526198525);
INSERT INTO backstop.inbox VALUES ('942ac570-5b76-b7c4-f3ca-745ace489a2c', 3255236844574090612, '2027-01-01 02:19:52.674928+00', 2, 'done', 1062804986468085741);
INSERT INTO backstop.inbox VALUES ('40c1f35b-9c90-48bc-411c-cc552b16d35e', -9217218372326217465, '2027-01-01 02:19:52.721172+00', 2, 'dead', -4840381317593516646);
INSERT INTO backstop.inbox VALUES ('8e372868-04a7-1ccd-acf3-7816eb01d00a', -2793690203890743131, '2027-01-01 02:19:52.851358+00', 2, 'dead', 1446482787895364035);
INSERT INTO backstop.inbox VALUES ('1ce20f47-185d-1f26-b8b4-446ea4a18e3c', -8359115992039518186, '2027-01-01 02:19:52.966207+00', 2, 'dead', -7370084520693234435);
INSERT INTO backstop.inbox VALUES ('d0cc8551-1b21-6cf0-c075-c79f06bd47a9', 5081224521411348730, '2027-01-01 02:19:52.997893+00', 2, 'expired', -2327875941768180028);
INSERT INTO backstop.inbox VALUES ('03e9b25c-2748-bd9d-23f5-7bae64ac83d2', -1453091178225945828, '2027-01-01 02:19:53.063418+00', 2, 'dead', 3172281174540560676);
INSERT INTO backstop.inbox VALUES ('8a64e4f7-9719-43c1-b86a-82937e354dc7', 4887726947328715346, '2027-01-01 02:19:53.504819+00', 2, 'done', NULL);
INSERT INTO backstop.inbox VALUES ('a58bf4e5-d0de-4293-b3d1-56647c33df64', 0, '2027-01-01 02:19:53.504819+00', 2, 'done', NULL);
INSERT INTO backstop.inbox VALUES ('8488709d-314f-cdfb-bf31-8acfbbe66402', -2850523364198956087, '2027-01-01 02:19:53.504819+00', 2, 'done', 963231901761048630);
INSERT INTO backstop.inbox VALUES ('e8d6b0d4-86eb-4157-91bf-c443f0515380', 0, '2027-01-01 02:20:00.122519+00', 3, 'done', NULL);
INSERT INTO backstop.inbox VALUES ('662fc665-6574-4638-ae80-6e8a6a196e87', 0, '2027-01-01 02:20:00.798971+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('a4857204-4276-49e9-fd56-2cd7df32b8a3', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('a72b7ad6-b241-c0f6-f87b-c3961c16f2b6', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('bf836aac-6735-a66b-b970-7df3290e9a42', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('c9e48807-f9c1-45e5-7764-53e58f75949e', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('d0edf3c0-4fd8-759a-bd88-da3aaaa6126c', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('e4c961e0-46ee-9539-8c0d-5db2bad09aa8', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('e5add18f-3a64-ded9-daca-030ac4ecf6f5', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('0a0064bd-c069-ad1a-389d-69d4abf45986', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.inbox VALUES ('31969e8f-05a1-dbd1-eb72-f2498b2a4417', 0, '2027-01-01 02:20:00.826847+00', 4, 'dead', NULL);
INSERT INTO backstop.instance VALUES ('6b701ecb-70d6-4c77-af0d-1ddc1c7b55e6', 4, 'host/1', '2027-01-01 02:20:00.69458+00', '2027-01-01 02:20:02.503281+00', '10 of the last 10 messages became dead letters, which reaches maxDeadLetterShare (0.1)', '2027-01-01 02:20:00.69458+00', '1', '{}', NULL, '{}', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, '{}', true, false);
INSERT INTO backstop.instance VALUES ('ae1a4539-a1be-450e-9d98-7191481bd07e', 5, 'host/1', '2027-01-01 02:20:02.601491+00', '2027-01-01 02:20:02.601491+00', NULL, '2027-01-01 02:20:02.601491+00', '', '{}', NULL, '{}', NULL, NULL, NULL, NULL, NULL, '{}', false, false);
INSERT INTO backstop.instance VALUES ('803cfb5d-9cbf-4fe0-92f1-4d07ee609627', 2, 'host/1', '2027-01-01 02:19:52.353204+00', '2027-01-01 02:20:02.683447+00', 'intake paused by an operator: upgrading', '2027-01-01 02:19:52.353204+00', '2', '{"later messages wait for the dead letters of replay 7"}', 'a', '{reconciliation,rehearsal,reprocess}', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, '{release-cards}', false, false);
INSERT INTO backstop.instance VALUES ('652e91ab-b817-48b6-9fda-6dc1c3663a08', 1, 'host/1', '2027-01-01 02:19:47.018721+00', '2027-01-01 02:20:02.828887+00', 'paused by an operator: upgrading', '2027-01-01 02:19:47.018721+00', '', '{}', NULL, '{reconciliation}', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, '{release-payments}', false, false);
INSERT INTO backstop.key VALUES ('4e22e1fa-965d-abe1-6367-8448f4cc1b11', 1, '2027-01-01 02:20:31.5292+00', '09b85632-7c22-452c-bfaa-3807784d6a79', 2, NULL, NULL);
INSERT INTO backstop.key VALUES ('662fc665-6574-4638-ae80-6e8a6a196e87', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('2f473cb0-9af0-500a-1aac-a79fc3a78ca5', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('3af8a90c-59b6-63b8-be0c-ed56308f9a7b', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('5a8a616e-23e3-0b72-a8d9-82a03f79b7ba', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('74b800d5-83e9-f138-aa10-8a3eb2a99af5', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('c38286f1-2811-c394-54c8-c15edf574201', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('e24dbbc6-4426-ddaf-85f1-384a44bcd396', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('fdc4030c-f449-8d4f-71c8-ae798c1a5fe6', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('1e825413-b0cd-7b41-6571-740d370c3c16', 1, '2027-01-01 03:23:28.898285+00', NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('8f080e1b-99b9-d93b-13d8-80f20f81d116', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('da59f821-5754-136f-b0d4-02e19f6426ca', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('77823f9f-b40a-ffe5-f3d1-d9aee8fd99e7', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('51727dbf-4d01-a086-138b-504a9a1c2e9b', 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('afaa2b97-32ad-3808-0caa-4cc54779556c', 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('5cb854d0-cba5-41b2-8817-b098705e882a', 2, '2027-01-01 03:33:37.559172+00', NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('7697983c-b2d1-c7bc-e1aa-cbbd3b6e1865', 2, '2120-01-01 00:00:00+00', NULL, NULL, '2120-01-01 00:00:00+00', NULL);
INSERT INTO backstop.key VALUES ('b05040bf-b557-5266-9745-753d9b8c589f', 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('b7f945b4-42bd-e390-5b9b-0afbc9ae7288', 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('ddccec44-188c-3258-316e-f5f9ac3e3b8b', 2, '2027-01-01 03:31:40.50747+00', NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('4ce1244f-ce86-b1c0-8e8d-8559617b4ca8', 2, '2027-01-01 03:24:44.792299+00', NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('4309d773-276f-39a0-9c6c-6fdc48aa3985', 2, NULL, NULL, 0, NULL, 7);
INSERT INTO backstop.key VALUES ('0a0064bd-c069-ad1a-389d-69d4abf45986', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('31969e8f-05a1-dbd1-eb72-f2498b2a4417', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('a4857204-4276-49e9-fd56-2cd7df32b8a3', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('a72b7ad6-b241-c0f6-f87b-c3961c16f2b6', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('bf836aac-6735-a66b-b970-7df3290e9a42', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('c9e48807-f9c1-45e5-7764-53e58f75949e', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('d0edf3c0-4fd8-759a-bd88-da3aaaa6126c', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('e4c961e0-46ee-9539-8c0d-5db2bad09aa8', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('e5add18f-3a64-ded9-daca-030ac4ecf6f5', 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (1, 1, 'dead', 'abb2fe16-752c-e789-4e1f-583e5e3ae26b', 'e24dbbc6-4426-ddaf-85f1-384a44bcd396', 'abb2fe16-752c-e789-4e1f-583e5e3ae26b', '2027-01-01 02:19:48.740686+00', 'kafka:release-payments/1@0', '\x6f74686572', '\x646f6e652d312f6f74686572', '\x', 1798769988633, NULL, '2027-01-01 02:19:48.740686+00', 1, NULL, 0, NULL, NULL, 'conflict', 'a02aaa4f', 'another payload has the same idempotency key', 'a different payload already holds this message''s idempotency key', '', '[{"kind": "conflict", "reason": "a different payload already holds this message''s idempotency key", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.740686+00:00", "instance": "host/1"}]', '2027-01-01 02:19:48.740686+00', false, false, '{conflict}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, NULL, '908fe2ac-7898-5a36-05cc-943fe5021d06', '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (2, 1, 'parked', '1053f90c-6e96-f7bf-daf2-0f415e0386b6', '4e22e1fa-965d-abe1-6367-8448f4cc1b11', '751af436-b506-1f65-b152-d901711b86c0', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/0@3', '\x6c6561736564', '\x6c65617365642d31', '\x', 1798769988634, NULL, '2027-01-01 02:19:48.927641+00', 1, NULL, 0, NULL, NULL, 'transient', '647cfed1', 'dev.backstop.TransientException at dev.backstop.it.store.ReleaseDump.handle', 'no answer', NULL, '[{"kind": "transient", "reason": "no answer", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0, NULL, '751af436-b506-1f65-b152-d901711b86c0', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (10, 1, 'dead', '375caaf7-727f-2bc2-a854-b8fc6011de24', '2f473cb0-9af0-500a-1aac-a79fc3a78ca5', '444a0d70-8203-4c2a-53ac-34264f42192c', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/1@2', '\x6275676779', '\x62756767792d31', '\x', 1798769988634, NULL, '2027-01-01 02:19:48.927641+00', 2, NULL, 0, NULL, NULL, 'unexpected', 'ba8bff36', 'java.lang.IllegalStateException at dev.backstop.it.store.ReleaseDump.handle', 'IllegalStateException: a bug', 'java.lang.IllegalStateException: a bug
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:237)', '[{"kind": "unexpected", "reason": "IllegalStateException: a bug", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}, {"kind": "unexpected", "reason": "IllegalStateException: a bug", "attempt": 2, "version": null, "failedAt": "2027-01-01T02:19:49.111705+00:00", "instance": "host/1"}]', '2027-01-01 02:19:49.111705+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 2, NULL, '444a0d70-8203-4c2a-53ac-34264f42192c', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (3, 1, 'dead', '17387384-b52a-00c6-d0b9-c0fafdff7986', 'da59f821-5754-136f-b0d4-02e19f6426ca', '04e2c37f-982f-e2ce-3a8e-4b7ed39da122', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/0@4', '\x657868617573746564', '\x6578686175737465642d31', '\x', 1798769988634, NULL, '2027-01-01 02:19:48.927641+00', 2, NULL, 0, NULL, NULL, 'transient', '647cfed1', 'dev.backstop.TransientException at dev.backstop.it.store.ReleaseDump.handle', 'no answer', 'dev.backstop.TransientException: no answer
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:232)', '[{"kind": "transient", "reason": "no answer", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}, {"kind": "transient", "reason": "no answer", "attempt": 2, "version": null, "failedAt": "2027-01-01T02:19:49.175389+00:00", "instance": "host/1"}]', '2027-01-01 02:19:49.175389+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 2, NULL, '04e2c37f-982f-e2ce-3a8e-4b7ed39da122', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (12, 1, 'dead', 'cc9cbd28-2faf-6108-c3bd-909b011315c5', '3af8a90c-59b6-63b8-be0c-ed56308f9a7b', '5c398ce5-e346-ca25-08d6-9552cbf57d54', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/1@3', '\x646f75627466756c', '\x646f75627466756c2d31', '\x', 1798769988634, NULL, '2027-01-01 02:19:48.927641+00', 1, NULL, 0, NULL, NULL, 'in-doubt', 'fa82cb68', 'HTTP 502 at dev.backstop.it.store.ReleaseDump.handle', 'step ''mail'' may or may not have happened; caused by HTTP 502', 'dev.backstop.internal.policy.InDoubtException: step ''mail'' may or may not have happened
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$run$0(AtMostOnceCall.java:80)
	at java.base/java.util.Optional.orElseThrow(Optional.java:403)
	at dev.backstop.internal.effects.AtMostOnceCall.run(AtMostOnceCall.java:77)
	at dev.backstop.internal.effects.Calls.atMostOnce(Calls.java:151)
	at dev.backstop.internal.effects.Calls.runAtMostOnce(Calls.java:129)
	at dev.backstop.internal.run.AttemptContext.runAtMostOnce(AttemptContext.java:137)
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:238)
Caused by: dev.backstop.TransientException: HTTP 502
	at dev.backstop.HttpStatus.failure(HttpStatus.java:81)
	at dev.backstop.HttpStatus.check(HttpStatus.java:42)
	at dev.backstop.it.store.ReleaseDump.lambda$handle$13(ReleaseDump.java:238)
	at dev.backstop.internal.effects.Calls.lambda$asCall$3(Calls.java:236)
	at dev.backstop.internal.effects.Calls.lambda$atMostOnce$0(Calls.java:151)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$2(AtMostOnceCall.java:117)
	at dev.backstop.internal.effects.CallTask.run(CallTask.java:30)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$3(AtMostOnceCall.java:123)
	at io.micrometer.observation.Observation.tryScoped(Observation.java:848)
	at dev.backstop.internal.effects.Effects.lambda$start$3(Effects.java:117)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1136)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:635)
Caused by: dev.backstop.internal.policy.HttpAnswer: HTTP 502
	at dev.backstop.HttpStatus.check(HttpStatus.java:42)
	at dev.backstop.it.store.ReleaseDump.lambda$handle$13(ReleaseDump.java:238)
	at dev.backstop.internal.effects.Calls.lambda$asCall$3(Calls.java:236)
	at dev.backstop.internal.effects.Calls.lambda$atMostOnce$0(Calls.java:151)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$2(AtMostOnceCall.java:117)
	at dev.backstop.internal.effects.CallTask.run(CallTask.java:30)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$3(AtMostOnceCall.java:123)
	at io.micrometer.observation.Observation.tryScoped(Observation.java:848)
	at dev.backstop.internal.effects.Effects.lambda$start$3(Effects.java:117)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1136)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:635)', '[{"kind": "in-doubt", "reason": "step ''mail'' may or may not have happened; caused by HTTP 502", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}]', '2027-01-01 02:19:48.927641+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, '5c398ce5-e346-ca25-08d6-9552cbf57d54', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (13, 1, 'dead', '74b800d5-83e9-f138-aa10-8a3eb2a99af5', '74b800d5-83e9-f138-aa10-8a3eb2a99af5', '74b800d5-83e9-f138-aa10-8a3eb2a99af5', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/2@4', NULL, '\x00ff', '\x', 1798769988700, NULL, '2027-01-01 02:19:48.927641+00', 1, NULL, 0, NULL, NULL, 'undecodable', '4204b6b2', 'java.nio.charset.MalformedInputException', 'MalformedInputException: Input length = 1', 'java.nio.charset.MalformedInputException: Input length = 1
	at java.base/java.nio.charset.CoderResult.throwException(CoderResult.java:274)
	at java.base/java.nio.charset.CharsetDecoder.decode(CharsetDecoder.java:820)
	at dev.backstop.Decoder.lambda$text$1(Decoder.java:34)
	at dev.backstop.Decoder.decodeMessage(Decoder.java:24)', '[{"kind": "undecodable", "reason": "MalformedInputException: Input length = 1", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}]', '2027-01-01 02:19:48.927641+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, NULL, NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (15, 1, 'parked', 'a0313513-7ce9-eb6d-9807-c0225c0db95a', '1e825413-b0cd-7b41-6571-740d370c3c16', '5aa18aa7-b4a5-2922-8fa3-2cc0d909374a', '2027-01-01 02:19:49.232285+00', 'kafka:release-payments/0@1', '\x77616974696e67', '\x77616974696e672d31', '\x', 1798769988633, NULL, '2027-01-01 03:23:28.898285+00', 1, NULL, 0, NULL, NULL, 'transient', '647cfed1', 'dev.backstop.TransientException at dev.backstop.it.store.ReleaseDump.handle', 'later', NULL, '[{"kind": "transient", "reason": "later", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:49.232285+00:00", "instance": "host/1"}]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0, NULL, '5aa18aa7-b4a5-2922-8fa3-2cc0d909374a', NULL, '{charge}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (17, 1, 'parked', '385aca85-c800-3868-6cff-bcafeae39617', '1e825413-b0cd-7b41-6571-740d370c3c16', '7c45ff2a-fdc8-4614-6aa8-72e391f93c63', '2027-01-01 02:19:49.252293+00', 'kafka:release-payments/0@2', '\x77616974696e67', '\x77616974696e672d32', '\x', 1798769988634, NULL, '2027-01-01 02:19:49.252293+00', 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0, NULL, NULL, NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (16, 1, 'dead', '4bb0d294-eb1d-a70f-a2c9-94182ac6accd', '77823f9f-b40a-ffe5-f3d1-d9aee8fd99e7', 'eee6579c-61aa-545d-b845-2d1898278ea2', '2027-01-01 02:19:49.232285+00', 'kafka:release-payments/1@1', '\x6372617368696e67', '\x6372617368696e672d31', '\x', 1798769988634, NULL, '2027-01-01 02:19:49.313031+00', 2, NULL, 3, NULL, NULL, 'crash', 'da04395a', 'the JVM died while running the message', 'the JVM died three times while this message was running, the last time alone', '', '[{"kind": "transient", "reason": "later", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:49.232285+00:00", "instance": "host/1"}, {"kind": "crash", "reason": "the JVM died three times while this message was running, the last time alone", "attempt": 2, "version": null, "failedAt": "2027-01-01T02:19:49.80447+00:00", "instance": "host/1"}]', '2027-01-01 02:19:49.80447+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 2, NULL, 'eee6579c-61aa-545d-b845-2d1898278ea2', NULL, '{charge}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (7, 1, 'dead', '978ce282-820a-d469-f3e6-a1401c07358a', '5a8a616e-23e3-0b72-a8d9-82a03f79b7ba', '7afb2598-bfb0-97f9-b166-4f1f3b2ff4fd', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/2@3', '\x72756c6564', '\x72756c65642d626164', '\x', 1798769988634, NULL, '2027-01-01 02:19:48.927641+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:241)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}]', '2027-01-01 02:19:48.927641+00', false, false, '{rule}', '{}', 'the books are closed', NULL, 0, 0, NULL, 1, NULL, '7afb2598-bfb0-97f9-b166-4f1f3b2ff4fd', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (8, 1, 'dead', 'e561b50c-fc43-4997-06a7-460c32444aa3', '8f080e1b-99b9-d93b-13d8-80f20f81d116', '32d209f8-e087-5ce6-a73c-eaf04ce95d57', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/2@0', '\x706173736564', '\x7061737365642d626164', '\x', 1798769988634, NULL, '2027-01-01 02:19:48.927641+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:241)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}]', '2027-01-01 02:19:48.927641+00', false, true, '{}', '{overtaken}', NULL, NULL, 0, 0, NULL, 1, NULL, '32d209f8-e087-5ce6-a73c-eaf04ce95d57', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (6, 1, 'dead', 'e70ac19d-e153-d140-90c0-b8c441db3f48', 'fdc4030c-f449-8d4f-71c8-ae798c1a5fe6', 'ce5b5982-e711-9032-dc2f-1a747dd7b5e2', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/2@2', '\x656469746564', '\x6564697465642d626164', '\x', 1798769988634, NULL, '2027-01-01 02:19:48.927641+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:241)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}]', '2027-01-01 02:19:48.927641+00', false, false, '{}', '{}', NULL, '\x6564697465642d6261642f6d656e646564', 0, 0, NULL, 1, NULL, 'ce5b5982-e711-9032-dc2f-1a747dd7b5e2', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (11, 1, 'dead', '7c588d31-749e-f57c-65e8-5a03e5b3f8ee', 'c38286f1-2811-c394-54c8-c15edf574201', '7c588d31-749e-f57c-65e8-5a03e5b3f8ee', '2027-01-01 02:19:48.927641+00', 'kafka:release-payments/1@5', '\x746f6d6273746f6e65', NULL, '\x0000000574726163650000000131000000046e6f6e65ffffffff0000000574726163650000000132', 1798769988698, NULL, '2027-01-01 02:19:48.927641+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'a tombstone has no payload; check isTombstone() first', 'dev.backstop.PermanentException: a tombstone has no payload; check isTombstone() first
	at dev.backstop.internal.run.ReceivedMessage.payload(ReceivedMessage.java:36)
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:221)', '[{"kind": "permanent", "reason": "a tombstone has no payload; check isTombstone() first", "attempt": 1, "version": null, "failedAt": "2027-01-01T02:19:48.927641+00:00", "instance": "host/1"}]', '2027-01-01 02:19:48.927641+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, '7c588d31-749e-f57c-65e8-5a03e5b3f8ee', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (18, 1, 'dead', 'b0c35af9-8da6-51df-ccd7-56c7a4e22ef2', '51727dbf-4d01-a086-138b-504a9a1c2e9b', 'b0c35af9-8da6-51df-ccd7-56c7a4e22ef2', '2027-01-01 02:19:50.618005+00', 'sqs:old.fifo/m-1', '\x6f6c64', '\x696d706f727465642d31', '\x', 1, 10000000000000000000000000, '2027-01-01 02:19:50.618005+00', 3, NULL, 0, NULL, NULL, 'imported', 'c99ed162', 'imported from sqs:old-dlq.fifo', 'moved by a RedrivePolicy', '', '[]', '2027-01-01 02:19:50.618005+00', false, false, '{imported}', '{}', NULL, NULL, 0, 0, NULL, 3, NULL, NULL, NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (19, 2, 'dead', '4228014c-b076-9025-e84c-6fd20453d7f6', 'afaa2b97-32ad-3808-0caa-4cc54779556c', '4228014c-b076-9025-e84c-6fd20453d7f6', '2027-01-01 02:19:52.628202+00', 'kafka:release-cards/0@1', '\x6f74686572', '\xff424b53544f50010161614885f96d7ad7a3480e8231b76dbb332b29d4439841a136e5467c0e33a4b7e9c85fed406aa4a2135c', '\xff424b53544f50010161612ed0443d4c8354b7d0eb3cb8b4fc515b4e72adf0c231f851e44176ec', 1798769992387, NULL, '2027-01-01 02:19:52.628202+00', 1, NULL, 0, NULL, NULL, 'conflict', 'a05c89f5', 'another payload has the same idempotency key', 'backstop:encrypted:/0JLU1RPUAEBYWGTIs1bV+DZW7IJHKU58gWmuz6J7PnGu96nO/lfHvDxX2P+Asd6xkGPPZolyLyltjSn+E89itYSrBbVnnxFUlEoULvaFfCTlDZGylZZrBwneaYPUZvMU4LzWgDkhA==', '', '[{"kind": "conflict", "reason": "backstop:encrypted:/0JLU1RPUAEBYWEYWNYkNR5KrXrQXF0qU5mm3AlR8fW1ds8+32Xy2CP/cds4mRBsmWf327F80yU+h3tdOA0V+7YrHiK1rmYljJ9miVQveq2XfcDt+0bI3x9/FWFbwj+OEFB9nn2syA==", "attempt": 1, "version": "2", "failedAt": "2027-01-01T02:19:52.628202+00:00", "instance": "host/1"}]', '2027-01-01 02:19:52.628202+00', false, false, '{conflict}', '{}', NULL, NULL, 0, 0, NULL, 1, 'backstop:encrypted:/0JLU1RPUAEBYWEWRJjLvDYcxeti53uQhX6PqDkjOOkWxKkhPeUk7ZfmIlWvpPPFrVTtt3jiP1+8bFo=', NULL, 'f998bdef-3ffe-155d-7bd6-b5daf29cf485', '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (24, 2, 'parked', '8f065941-a5c6-2ebc-b225-dcda03c30191', '5cb854d0-cba5-41b2-8817-b098705e882a', 'c7d43454-3996-7142-81d1-987046d9e312', '2027-01-01 02:19:52.721172+00', 'kafka:release-cards/0@4', '\x77616974696e67', '\xff424b53544f5001016161015797be2fa09c5cab51ffd58d87c263b5474bc8beae82238a48aa69e6593c1b7ea9f951fd', '\xff424b53544f500101616145abcbacfe09beaea260da655561f19ddd280b07d1f995c11f4e15a5', 1798769992394, NULL, '2027-01-01 03:33:37.559172+00', 1, NULL, 0, NULL, NULL, 'transient', '750e3233', 'dev.backstop.TransientException at dev.backstop.it.store.RowsOfSchema2.handle', 'backstop:encrypted:/0JLU1RPUAEBYWE9VvTJR/3T30a0lBEi2tnD7F0zQD73+Qw0w7uHaalX0Q0=', NULL, '[{"kind": "transient", "reason": "backstop:encrypted:/0JLU1RPUAEBYWHGlfvykcv7el3n6eNRgHDRxyOwU1blaal+1SZZhGvRgZ0=", "attempt": 1, "version": "2", "failedAt": "2027-01-01T02:19:52.721172+00:00", "instance": "host/1"}]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0, 'backstop:encrypted:/0JLU1RPUAEBYWGlElEWltBNi1CMadf6etxUWsmw/qlhgoIfC/guN0W9tEEzr1VnLr9AVAElzBs=', 'c7d43454-3996-7142-81d1-987046d9e312', NULL, '{look,charge}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (20, 2, 'parked', 'd709dae0-f49c-d82e-36b6-045d5d4f1b78', '7697983c-b2d1-c7bc-e1aa-cbbd3b6e1865', '89465e68-86e9-0d39-5135-8e5b35a767f3', '2027-01-01 02:19:52.721172+00', 'kafka:release-cards/0@3', '\x6465666572726564', '\xff424b53544f500101616161930d48f411cc7dfd8b064849be24317ebd393939a8c301079c162ebc9d9d77e829f9895ad4', '\xff424b53544f500101616165067525937097eda48550c7ae98062b1a97f25c8cc0fe8dd9383875', 1798769992394, NULL, '2120-01-01 00:00:00+00', 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0, NULL, '89465e68-86e9-0d39-5135-8e5b35a767f3', NULL, '{}', '2120-01-01 00:00:00+00', NULL, true, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (30, 4, 'dead', '662fc665-6574-4638-ae80-6e8a6a196e87', '662fc665-6574-4638-ae80-6e8a6a196e87', '662fc665-6574-4638-ae80-6e8a6a196e87', '2027-01-01 02:20:00.798971+00', 'kafka:manual-4/0@0', NULL, '\x6b302d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.798971+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.798971+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.798971+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, '662fc665-6574-4638-ae80-6e8a6a196e87', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (31, 4, 'dead', 'c9e48807-f9c1-45e5-7764-53e58f75949e', 'c9e48807-f9c1-45e5-7764-53e58f75949e', 'c9e48807-f9c1-45e5-7764-53e58f75949e', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@4', NULL, '\x6b342d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, 'c9e48807-f9c1-45e5-7764-53e58f75949e', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (32, 4, 'dead', 'e5add18f-3a64-ded9-daca-030ac4ecf6f5', 'e5add18f-3a64-ded9-daca-030ac4ecf6f5', 'e5add18f-3a64-ded9-daca-030ac4ecf6f5', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@5', NULL, '\x6b352d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, 'e5add18f-3a64-ded9-daca-030ac4ecf6f5', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (25, 2, 'dead', '66628c65-7b2c-52a7-0e19-07924e637c14', 'b05040bf-b557-5266-9745-753d9b8c589f', '8e372868-04a7-1ccd-acf3-7816eb01d00a', '2027-01-01 02:19:52.851358+00', 'kafka:release-cards/0@5', '\x646f75627466756c', '\xff424b53544f5001016161d45a9ae9af6df3e7bfd1c36c8417e646f2fe33ac1fd9a91221ad1243e38a0697b987a05bf92a', '\xff424b53544f50010161615fc58cf0fd6aff98445dc7c97a9cf7731073a3437952fcb4c2569a3f', 1798769992394, NULL, '2027-01-01 02:19:52.851358+00', 1, NULL, 0, NULL, NULL, 'in-doubt', 'b1847c3e', 'HTTP 502 at dev.backstop.it.store.RowsOfSchema2.handle', 'backstop:encrypted:/0JLU1RPUAEBYWEL8edvNfqQjVf6Ku72/pz+TxuCXmuksZDSmvi4G+59cJwr3bl7JI4kAMjy0/wxz99/FcZBETH0DTbTPC8zXQKDGPFD2+ItkGtRn6bpTnsPf9v2dVCMowfG', 'backstop:encrypted:/0JLU1RPUAEBYWH4KjifbjIUHNq1fJsdxh+fn50AuA0b+ltPwVQxOysexhEMdYUcfXJj5SnmVc6ojNQs4avHTSnSEkvWEiEyipfS0Dbq8uz+ILYuVdxNQ3w0wwxzhVATEepECKYIqMNurS7DS2qeCdiop+vfCMQrATQSqHsvQQLX/HI/OFtMaidGpx0dh6GCOGdNQu1b0YH4+VQPcmL3/FJCMMamLGoklchW2hdwBwb92imTTgc4ogYuetyiBzc1ajcqoNpZ98rJsuPQVhzg6EmXVcFUabOwOZl7zpP1/Y0GvsnqekixHRl3Toy4RZRruwxiLTUF6PW3qkYft0xGWG02/5pN1FhTDBl/3an19Xkinpgw7KVhNp+/TKldduTofGtz5mcq2pli3WeaDgPW4Iu4k3KLwtu3z98zn/rmRS6qOVNWTgpnUDe+QXhsQALZdhvv0rl1aYlLnOaO0wnKRVRR8eLTTy9OVxlc0vZjJT+fuykatREArVIBpOKSOi+WLPk0tUCWRAmY0d/pRMQBCGBtpEZ87GfO+D7LZaWKH76oUEM0tdwyjJ+1sJ/Vron41fj8xgzurI5oK/J+3n5BK4gZDnD02SCRMrOSId7rHnDmQltmG//HIaMAOmAS0ipIMwuquXQI26BigW9uSsArG2eOnvSXsY34NIrc/AHQzMrUHT17x5LwS/NIeRXq/1jwhhD75Ea/Ohd0gk0MlZH8QFY86wI+zftj6D6pSvherQdU/9G8H6QfiKUNl8uZudhtxB/uj48srHT/+QYVgnoePHfHLUxxjHUluZdQCn+IFCQSqRWDQ14OZf501BznIvQMvUBYzXNm3FZMvLny27S4j3gAbhkl41TRUiCcToJvzT7eliSEmqf8h3SZwSRHF+kD9uDI5GwfeJ+r8frj5MAbYVbFj9Hzun3QjZN4OF2n4fgPaTomqzzAfG5bGGzAxNOIf5StJ4xeixjwzTG+0jXXafzF6H235iem4L3eDFg/OowsWWIdoPsY5tuhUqfGqKyWKVv+3U7zdIoAxSpZ1vdLhwA3kBOKVDdudnJrs7dyze3IX6N9YBWFjhKNqpx/mCwp9EuDmPEurYJVcP+syQA9VRnLadmMRiz5qjmA3f3RMbzlky2XzX0zHJ0tqO4sFQU5kFPcn6Iqg+ZNJYKMQSwOcU8AMBG88VY7f77M8wnmtNWG0X22tFvYC12s2DFkCtPogckyWHvLMZqrGJRhnS39JbiS9oHr16ziVzaiQ3ZSZUiul3RnwsopM76LEId7zR6JZ29+Un491gL58+fnLXAs1GXOlIMHgkg+bH2WEif0ekAXeh/Ieo+4D/+9uyX7teaAl4THLHV3fyzlpuUSVLk67kOEx1b5gxTrkoM+RvoPScV3KGidj+rBV+y7u/f+qwnBOo80bVs2lESG2ND3nTNBfvaXOSYjlUpuY8ec3o13rQT3va0MutweyUkFdmd5ygmlR+ht0jfjxAv4P433pZMLCr4YmkphFteA5/uog7ju6k9TWUE+FehbpIXLEsaa+Vfi2/Lgu1upYXFd1/6W478COE4rQWOvmzhezIIWTBSsUWEwb9UUtpjzZ2+miVNU5Vv4B22XR3ck6HiLvXpXEDzdzOLnzeaLSOovusfOYl7N9OgE9XUB7Vwf8NI+8sotcUCGxreZaaSH3c4oIQCN45scvl4x9vMbnlwlKKWjwwqdtRHXydX3SgwFhKXJA4wdpyb02zG9sRcp1B4cA/kGp6xOgEFnZL5OsXnUoAySL4eoaPeq9UgZNfCp/zH6H7i4plV0D+kf3p3K/VbBg3cj6EpBBZztvKeAX5u1F/gqcTwmPxbqDMn8sLKe5ESj2W7L8WfhNz5ZSm5j5uNWXUBzbFPTLvFzOeFSqhjkGXCRLcOI02tX2+Z4CaryhJMQpX68h2P8j2vDI8Na9sfDn6wamnDoz0EtiBnhoIwZRiDPrmnqyOUATXa9sUawGruNlQ1tRFgrwOJl4bMvRjvmiGC45Ilwp3ZsZgPtXAR9CLUeq8hjP9c2+TKvN7SUCjQt/n+MYMYiM+iSRXx9Iiepuw3tvJ1Xs6uExV8+JjRKc065dQ9JNWc2O1VpFNSxEU8nSAzBYvtBKwjWwPR7PCjrEhHHbQx6Hgtf6xdKFLjBLh6PyVufDzXRF3OByluCQq0PbpaZ5CuCILyKm1QqqFwssgx+jzGr1s7Xb4RASKLF+Iny4c+EHSi0zlptLElolrB5HPTTfmLtYPu8YhjKYYTJYFB/k8ORYtIlb33rTAQrEOpP/G5h8YM4qs16W8mLTb9nZ4D0JGtZWUMLVt3AiIjlNyaHczMlrKhvmPhXQgy04OD67S5sPIX/XbRIpgknwQlba/R63+Zsfqu+mxtYDfWLRQZZqkgFFtzGXVtjG6uYHEwGmXMksogfQZIZVhZCon0dR7V24/S7VQgRyGLEK9wWCTS9Pi9aPszmMbe6JU9NMwl0trm+hVyelqbZxxy7QHXRRZnyAWb9UyvUnTPEjXQ+qWYojS5bL5Bne9jGVD4rhj/HSOLfJUFQIzf65ZGVupdwkoFe8XEs814cQkyaIB0x76W9OR8WbYIXZg8QI2FukHXf6H1Z9biPGzTIZW0M1Alijqg25Djx+zcCzTDqOo5XIrj+ABQrxEjm/RqYiG+dWRmnNeAgvC7QD5EAaN5u73jgnJv0C4cjWVmnTFuWwyABVcsM034cKgeRrfmeJfcgipvSoudnU4HjFWYBA/GpRtqc612RHstYf/KQp8AK3pR9DkiQ0tf3H2XniSnKe9K1ZnO7h0eD9FGftxqEwCSO1UV7tb9BMIywjoN0Pk2XJ3ZMZk4mvmh5YCoPhpudMpVmEqOSh/ERetG2kWGEm0f1nmk2bVpdwHafOkok9+At302OEqrQ30MQ1+gKgkwJyKyBSpR6QISKKbbH4n/H7Hxf6BnrNSyPZeZUA2WJN291Hk3wwa1ES9Ri4qE6WrcHEzx/d3v6WoDSwstU4yQuvueXSCpWhPx/qeBJ347c3Cf527IwMO+htwuvP5cQ50kR7T9OkE6QpPYHK/zRQ0oD3MBhsNd8D1lnd/N582f51UVc2hUgJE+LBliPpaBVRrA1XxUGRuvC4ZLCiYuwu5Z4FHXHRJHLrEobj0aDLXCS4MQOvqD7FJnCIc1HdIh/9D+UAQO27PDtzOO44GoN/emWEn0xSOrOZ0U9prqBSNMpCOgbFt/lxEG+oSmxiHTHJNCD1uv+uyAnLh5uBaKmRKwmrfrVeRW/iSW9/ffk4/p5F/aA1OiI2saCYBbomYBCtVEa9mfxgSdELlGTF2TaYDALB6EnhX7aObgpxp6VZJERjfoS9C+sxfN8Wk3qtOzv3+4W09H+KpUrjfH9QIZMHT2lkg9PqH2XBw==', '[{"kind": "in-doubt", "reason": "backstop:encrypted:/0JLU1RPUAEBYWFTF7HCnjk98kRbnTtjTRIwcjYcDxx5JISENTr/OX+XOVEAl6BqRj56KeEhV43b7zHJ1jvo18jMkXEWpA+xI7MAMp/EaXS9Txx+VUVTmO4XHAVFM0UqUSD+", "attempt": 1, "version": "2", "failedAt": "2027-01-01T02:19:52.851358+00:00", "instance": "host/1"}]', '2027-01-01 02:19:52.851358+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, 'backstop:encrypted:/0JLU1RPUAEBYWFJTwwe/rUfALWVfHClYSvoevZ7ONnAZf/Lhz6daALfqCWGl2TWPHhaDyzQtknI', '8e372868-04a7-1ccd-acf3-7816eb01d00a', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (26, 2, 'dead', '0365f5c5-a953-2327-3f16-e4e83df5c152', '4309d773-276f-39a0-9c6c-6fdc48aa3985', '1ce20f47-185d-1f26-b8b4-446ea4a18e3c', '2027-01-01 02:19:52.966207+00', 'kafka:release-cards/0@10', '\x68656c64', '\xff424b53544f5001016161c6caf8d3465c68e7559c73b2711b89742dfcb7adb55aa6bcbc1c1fa24837aa837c4eaa2d', '\xff424b53544f5001016161bf6c1776ff2b85b8609cb79e72069217ff3c36db1c7f46b18ddc1931', 1798769992880, NULL, '2027-01-01 02:19:52.966207+00', 1, NULL, 0, NULL, NULL, 'permanent', '06bb577c', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.handle', 'backstop:encrypted:/0JLU1RPUAEBYWEESTmW9N2fz5hmOUf2ybxoqVk9m/IR14dELok/YheWNWOpMg==', 'backstop:encrypted:/0JLU1RPUAEBYWF/qBChPYYBlaVbVXMwgvw2doyU9UxC8EwCGAW5uKhlm/06VU/lzktNPOu/+M7I3gvGCGa1Cde3tjFPUzDzZ4ly25+GTYegltOBtn4Rlkszi8y6l/KMDFGNXhAWiMJjUuDtCRiljRAkpR4GGWA1+RS3Bcl0zT4ihEc7k28rzyk8b4dMDrhzwXr/c8R2', '[{"kind": "permanent", "reason": "backstop:encrypted:/0JLU1RPUAEBYWGvazDexrAOc+ZFz4a39YlRuqOT94oDC2Nvni1+Wxw3nMWcPg==", "attempt": 1, "version": "2", "failedAt": "2027-01-01T02:19:52.966207+00:00", "instance": "host/1"}]', '2027-01-01 02:19:52.966207+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, 'backstop:encrypted:/0JLU1RPUAEBYWGksjfxlV4ux9/vceOQZAErQ5nueuw8hv0LLPxLSwP9ch/hjrbpPM2vVpLgZQ==', '1ce20f47-185d-1f26-b8b4-446ea4a18e3c', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (33, 4, 'dead', 'e4c961e0-46ee-9539-8c0d-5db2bad09aa8', 'e4c961e0-46ee-9539-8c0d-5db2bad09aa8', 'e4c961e0-46ee-9539-8c0d-5db2bad09aa8', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@6', NULL, '\x6b362d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, 'e4c961e0-46ee-9539-8c0d-5db2bad09aa8', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (23, 2, 'dead', '20ed87e0-4f9a-993c-dd44-32973fffe105', 'b7f945b4-42bd-e390-5b9b-0afbc9ae7288', '03e9b25c-2748-bd9d-23f5-7bae64ac83d2', '2027-01-01 02:19:52.721172+00', 'kafka:release-cards/0@6', '\x6275676779', '\xff424b53544f500101616107bb220129427f96da7b73e84d4ce472a527d52c213a1cf773eb30ac2cdc49381735f9', '\xff424b53544f5001016161a8c7249be3dc8380aaa8ea10f75efb04cb7149cdb5ffe1386c6a158a', 1798769992394, NULL, '2027-01-01 02:19:52.923662+00', 3, NULL, 0, NULL, NULL, 'unexpected', 'afbae98d', 'java.lang.IllegalStateException at dev.backstop.it.store.RowsOfSchema2.handle', 'backstop:encrypted:/0JLU1RPUAEBYWFMFvsVYtJor1kS+YFvWcTInpgekemMzjYx8RHYBI/b2W1Gr8u6hagb3y038IZkSkf27zjejTFBVkOA6HeKyUYcx+V4', 'backstop:encrypted:/0JLU1RPUAEBYWGewrHIgIKwV0aIy0Xr7IGpHEeJrrkPhzngsllrMJ0xdykmXTvlm2J1GG4Tm/51yIw2rZw64hQtE894yrp4VPLv+WMtlHhs7Vhd6wMSso+CgN3C/EV2hCj9c8Rw6p8S4aIlr5ILc264HB/7CfCmSozo3Z4ChdgyCtAn+HJ4OmvxqFE00pd0gfR9742C4vWJgXi1zSoN', '[{"kind": "unexpected", "reason": "backstop:encrypted:/0JLU1RPUAEBYWGix7Rrqf2NrqPtZ3iZQXmU77JHhQaB9lrQIyzv9uJlNEyTCRlQ6/BMipzeFFTQt34aWdK8PJ8cC2eEa0JlQslKt0aG", "attempt": 1, "version": "2", "failedAt": "2027-01-01T02:19:52.721172+00:00", "instance": "host/1"}, {"kind": "unexpected", "reason": "backstop:encrypted:/0JLU1RPUAEBYWEjZ/0+QEiD9lFBmULx2GNLiGoDF9HhDY08K5W/hEAUZT9/rXJsRHOe8LRFb1FT0XuQIFJlKhTIBrSCtJagiepQhmuV", "attempt": 2, "version": "2", "failedAt": "2027-01-01T02:19:52.923662+00:00", "instance": "host/1"}, {"kind": "unexpected", "reason": "backstop:encrypted:/0JLU1RPUAEBYWHqob2+Zp9nGdQITovzREKevLNS0eSBGZLeR7PW3+gDT9fq7Tjke7EGrlsrj8AGM1gh0N8DEm/LNmHTgLGkCt60tZUU", "attempt": 3, "version": "2", "failedAt": "2027-01-01T02:19:53.063418+00:00", "instance": "host/1"}]', '2027-01-01 02:19:53.063418+00', false, false, '{}', '{}', NULL, '\xff424b53544f5001016161ecd490da47039e074d84e3c518a34853ad3a6f26c4b49605f291e64a807743ac58b5cfb2bea71d697021', 0, 0, NULL, 3, NULL, '03e9b25c-2748-bd9d-23f5-7bae64ac83d2', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (27, 2, 'parked', '330b5be1-5684-474b-be8b-d8ef1bf1fa3c', 'ddccec44-188c-3258-316e-f5f9ac3e3b8b', '1722e95b-1d0c-4b79-9c7b-abe78edea32e', '2027-01-01 02:19:57.305789+00', 'kafka:release-cards/0@7', '\x616761696e', '\xff424b53544f5001016161c6561f85ed9ed1dab9ffdadd569b0ed8a9050a05f80a6143fcc8d24beaf5ae77df5bdf', '\xff424b53544f5001016161837376bb26714326856389ff0320a121fdabe944a5b17ba17b02c728', 1798769992450, NULL, '2027-01-01 03:31:40.50747+00', 1, NULL, 0, NULL, NULL, 'transient', '750e3233', 'dev.backstop.TransientException at dev.backstop.it.store.RowsOfSchema2.handle', 'backstop:encrypted:/0JLU1RPUAEBYWEYQCrqAaoe+xsuwpyQFrVxNzX8QsRx5zHU00cESyzjHyE=', NULL, '[{"kind": "transient", "reason": "backstop:encrypted:/0JLU1RPUAEBYWHJF3WrrGb1xsjJ9sT3Y0QmUP7OsLEcwJ0iHYn3pN3rOF0=", "attempt": 1, "version": "2", "failedAt": "2027-01-01T02:19:57.46147+00:00", "instance": "host/1"}]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, 6, 0, 'backstop:encrypted:/0JLU1RPUAEBYWGVtHjh+4WScAtlP2oKMixDgy4fZkpKVLf7WCRYzeBjApvQ6rcanTRwCOZv', '942ac570-5b76-b7c4-f3ca-745ace489a2c', NULL, '{}', NULL, '0946d25f-ebec-3e16-5f8e-595baf8958d0', false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (21, 2, 'parked', 'e20b0357-8ff5-21c7-4a87-644eac520501', '4ce1244f-ce86-b1c0-8e8d-8559617b4ca8', '40c1f35b-9c90-48bc-411c-cc552b16d35e', '2027-01-01 02:19:52.721172+00', 'kafka:release-cards/0@9', '\x63616e617279', '\xff424b53544f5001016161fff7ae46a35418d599ca2878d4e97a0c815daedde313be80c768f85d2d0b0d54dd52892763eb', '\xff424b53544f5001016161e466ba851faad26647dfec0901604aa3125812f3cce3fbdb89dde181', 1798769992450, NULL, '2027-01-01 03:24:44.792299+00', 2, NULL, 0, NULL, NULL, 'transient', '750e3233', 'dev.backstop.TransientException at dev.backstop.it.store.RowsOfSchema2.handle', 'backstop:encrypted:/0JLU1RPUAEBYWFvAtustuR++rb2LzRsuny+6ANPJ3CZFkyVtOCvm+QhMNA=', 'backstop:encrypted:/0JLU1RPUAEBYWFm/pgQ546jwm5YvHmokoAMZ0mLSpsoD3HzFuurwmLClKlHfyyMLfC2STyHC3au39njyDYsomnGRnGKCoUiji0eoakcaUx6r5hDHrtnjuz/Wl/0tq9N9ZkaPbPodoH94xG5YqBQdVtpL0Cy7CeHFT/KSdbs5LfQl3jgAMTLc7G6wJJo6WsyCmkIGNI5', '[{"kind": "permanent", "reason": "backstop:encrypted:/0JLU1RPUAEBYWHde/wKhU95On/rakS1Ze7Nbv4QAl26dkvcD7QVoKPUQvgf8g==", "attempt": 1, "version": "2", "failedAt": "2027-01-01T02:19:52.721172+00:00", "instance": "host/1"}, {"kind": "transient", "reason": "backstop:encrypted:/0JLU1RPUAEBYWEWzTAgVXpmUKHkKiSiTlSBw5chUVegQia32gbHmwuYjWw=", "attempt": 2, "version": "2", "failedAt": "2027-01-01T02:19:57.794299+00:00", "instance": "host/1"}]', '2027-01-01 02:19:52.721172+00', false, false, '{}', '{}', NULL, NULL, 1, 0, 7, 1, 'backstop:encrypted:/0JLU1RPUAEBYWHMvMwbPgvK/Cn6ZbM91h11vsP4JRo5+1W0MIQESERkqn72HWfzXD2nHbWR8+KI', '40c1f35b-9c90-48bc-411c-cc552b16d35e', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (28, 2, 'parked', '4d01269a-7e25-d65b-b65d-be1f5678d4aa', '4309d773-276f-39a0-9c6c-6fdc48aa3985', '3bd11f12-25c1-e1aa-039a-c9334dd928f6', '2027-01-01 02:19:57.886919+00', 'kafka:release-cards/0@12', '\x68656c64', '\xff424b53544f5001016161afa07139b73f84200215fda0101c20c3b63703d03fef62b5af9faaf8a8086dfb1fab', '\xff424b53544f50010161615de86a27fa9d1980079749175101a92a1a96e45f00255c4d6e85c710', 1798769997828, NULL, '2027-01-01 02:19:57.886919+00', 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0, NULL, NULL, NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (34, 4, 'dead', 'a72b7ad6-b241-c0f6-f87b-c3961c16f2b6', 'a72b7ad6-b241-c0f6-f87b-c3961c16f2b6', 'a72b7ad6-b241-c0f6-f87b-c3961c16f2b6', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@7', NULL, '\x6b372d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, 'a72b7ad6-b241-c0f6-f87b-c3961c16f2b6', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (35, 4, 'dead', 'a4857204-4276-49e9-fd56-2cd7df32b8a3', 'a4857204-4276-49e9-fd56-2cd7df32b8a3', 'a4857204-4276-49e9-fd56-2cd7df32b8a3', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@8', NULL, '\x6b382d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, 'a4857204-4276-49e9-fd56-2cd7df32b8a3', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (36, 4, 'dead', '31969e8f-05a1-dbd1-eb72-f2498b2a4417', '31969e8f-05a1-dbd1-eb72-f2498b2a4417', '31969e8f-05a1-dbd1-eb72-f2498b2a4417', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@2', NULL, '\x6b322d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, '31969e8f-05a1-dbd1-eb72-f2498b2a4417', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (37, 4, 'dead', '0a0064bd-c069-ad1a-389d-69d4abf45986', '0a0064bd-c069-ad1a-389d-69d4abf45986', '0a0064bd-c069-ad1a-389d-69d4abf45986', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@9', NULL, '\x6b392d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, '0a0064bd-c069-ad1a-389d-69d4abf45986', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (38, 4, 'dead', 'd0edf3c0-4fd8-759a-bd88-da3aaaa6126c', 'd0edf3c0-4fd8-759a-bd88-da3aaaa6126c', 'd0edf3c0-4fd8-759a-bd88-da3aaaa6126c', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@3', NULL, '\x6b332d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, 'd0edf3c0-4fd8-759a-bd88-da3aaaa6126c', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (39, 4, 'dead', 'bf836aac-6735-a66b-b970-7df3290e9a42', 'bf836aac-6735-a66b-b970-7df3290e9a42', 'bf836aac-6735-a66b-b970-7df3290e9a42', '2027-01-01 02:20:00.826847+00', 'kafka:manual-4/0@1', NULL, '\x6b312d30', '\x', 1798770000740, NULL, '2027-01-01 02:20:00.826847+00', 1, NULL, 0, NULL, NULL, 'permanent', 'd5ddd695', 'dev.backstop.PermanentException at dev.backstop.it.store.RowsOfSchema2.broken', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.RowsOfSchema2.lambda$broken$10(RowsOfSchema2.java:246)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "version": "1", "failedAt": "2027-01-01T02:20:00.826847+00:00", "instance": "host/1"}]', '2027-01-01 02:20:00.826847+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1, NULL, 'bf836aac-6735-a66b-b970-7df3290e9a42', NULL, '{}', NULL, NULL, false, NULL);
INSERT INTO backstop.migration VALUES (1, '2027-01-01 02:19:45.71752+00');
INSERT INTO backstop.migration VALUES (2, '2027-01-01 02:19:45.71752+00');
INSERT INTO backstop.outbox OVERRIDING SYSTEM VALUE VALUES (2, 1, 'kafka:release-events', '908fe2ac-7898-5a36-05cc-943fe5021d06', false, 'c8112e31-3db1-43ab-b66e-17a81e66ffc7', 4477677635727087946, '\x62', NULL, '\x', '2027-01-01 02:19:48.546893+00', 1, NULL, '2027-01-01 02:19:48.588581+00', 'the broker is away');
INSERT INTO backstop.outbox OVERRIDING SYSTEM VALUE VALUES (3, 2, 'kafka:release-events', 'f998bdef-3ffe-155d-7bd6-b5daf29cf485', false, 'abc49bd6-3141-4911-bf8c-d543a247c899', 3349882092070664930, '\x63', '\xff424b53544f5001016161f450f6580fc832591b0e0fa565841560b344d4ab57976ba582af4c27631893b6768aaf752a6edd', '\xff424b53544f50010161611ca8cfe0fb67fd136ffb3dc362ac82f5b43bf9eb1a69ce3e75a45998', '2027-01-01 02:19:51.69871+00', 5, '2027-01-01 02:20:05.197552+00', NULL, 'backstop:encrypted:/0JLU1RPUAEBYWHgz6aWVT/G31jthcrBqrhmJfgUDEQIaQq1970yo+A0E9hxbDizboIfYGXPrJRj');
INSERT INTO backstop.outbox OVERRIDING SYSTEM VALUE VALUES (1, 1, 'kafka:release-events', '908fe2ac-7898-5a36-05cc-943fe5021d06', false, '2b31b079-bfe1-4248-a1fe-e47aa95c504f', -3848465438864589366, '\x61', '\x626f6f6b6564', '\x', '2027-01-01 02:19:48.546558+00', 6, '2027-01-01 02:20:15.168812+00', NULL, 'the broker is away');
INSERT INTO backstop.outbox OVERRIDING SYSTEM VALUE VALUES (4, 5, 'kafka:release-events', '866b0f67-f451-4dcc-a5c5-64d99b3e95b8', false, '866b0f67-f451-4dcc-a5c5-64d99b3e95b8', -6501679601264192072, NULL, '\x706c61636564', '\x', '2027-01-01 02:20:02.639998+00', 1, '2027-01-01 02:20:03.134627+00', NULL, 'the broker is away');
INSERT INTO backstop.rate_limit VALUES ('rates', 0, '2027-01-01 02:19:52.695347+00');
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (5, 2, 'finished', 'on-call', 'audit', 'since=2027-01-01T02:19:50.740961830Z', NULL, NULL, 0, '2027-01-01 02:19:54.620733+00', '2027-01-01 02:19:55.302952+00', '2027-01-01 02:19:55.960453+00', NULL, 12, 12, 0, 0, '{}', 12, 0, 0, '2027-01-01 02:19:55.302952+00', '2027-01-01 02:19:55.94959+00', 'reconciliation', false, '2', false, NULL, false, '803cfb5d-9cbf-4fe0-92f1-4d07ee609627', 1, '{}', NULL, '2027-01-01 02:19:50.740962+00', NULL, NULL, false, false, '{}');
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (1, 1, 'finished', 'on-call', 'go', 'key=(8 bytes)', NULL, NULL, 10, '2027-01-01 02:19:50.178961+00', '2027-01-01 02:19:50.229256+00', '2027-01-01 02:19:50.549972+00', NULL, 1, 1, 0, 0, '{}', 1, 1, 0, '2027-01-01 02:19:50.229256+00', '2027-01-01 02:19:50.560397+00', 'redrive', true, NULL, false, NULL, false, NULL, 0, '{}', NULL, NULL, NULL, NULL, false, false, NULL);
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (2, 1, 'planned', 'on-call', '', 'key=(9 bytes)', NULL, NULL, 10, '2027-01-01 02:19:50.570431+00', NULL, NULL, NULL, 1, 0, 0, 0, '{}', 0, 0, 0, '2027-01-01 02:19:50.570431+00', '2027-01-01 02:19:50.570431+00', 'redrive', true, NULL, false, NULL, false, NULL, 0, '{}', NULL, NULL, NULL, NULL, false, false, NULL);
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (3, 2, 'finished', 'on-call', 'go', 'consumer=cards ids=[22]', NULL, NULL, 1, '2027-01-01 02:19:53.31774+00', '2027-01-01 02:19:53.34418+00', '2027-01-01 02:19:53.549555+00', NULL, 1, 1, 0, 0, '{}', 1, 1, 0, '2027-01-01 02:19:53.34418+00', '2027-01-01 02:19:53.558138+00', 'redrive', true, NULL, false, NULL, false, NULL, 0, '{}', NULL, NULL, NULL, NULL, false, false, NULL);
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (8, 3, 'finished', 'backstop', 'autoRedrive: version 2 is running', 'untried by version 2', NULL, NULL, 0, '2027-01-01 02:19:58.79279+00', '2027-01-01 02:19:58.79279+00', '2027-01-01 02:19:59.625208+00', NULL, 1, 1, 0, 0, '{}', 1, 0, 0, '2027-01-01 02:19:58.79279+00', '2027-01-01 02:19:59.622585+00', 'rehearsal', true, '2', true, NULL, false, '6da9f0b6-b829-4d57-b22b-981a70315a84', 0, '{}', 24, NULL, NULL, NULL, false, false, NULL);
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (4, 2, 'finished', 'on-call', 'is it fixed?', 'consumer=cards', 100, NULL, 0, '2027-01-01 02:19:53.623573+00', '2027-01-01 02:19:53.623573+00', '2027-01-01 02:19:54.588555+00', NULL, 5, 2, 2, 1, '{}', 5, 0, 0, '2027-01-01 02:19:53.623573+00', '2027-01-01 02:19:54.583965+00', 'rehearsal', false, '2', false, NULL, false, '803cfb5d-9cbf-4fe0-92f1-4d07ee609627', 1, '{}', 14, NULL, NULL, NULL, false, false, NULL);
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (9, 3, 'finished', 'backstop', 'autoRedrive: they passed their rehearsal on version 2', 'passed rehearsal=8', NULL, NULL, 10, '2027-01-01 02:19:59.625208+00', '2027-01-01 02:19:59.625208+00', '2027-01-01 02:20:00.177401+00', NULL, 1, 1, 0, 0, '{}', 1, 1, 0, '2027-01-01 02:19:59.625208+00', '2027-01-01 02:20:00.184838+00', 'redrive', true, '2', true, NULL, false, NULL, 0, '{}', NULL, NULL, NULL, NULL, false, false, NULL);
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (7, 2, 'canary', 'on-call', 'go', 'consumer=cards ids=[21, 26]', NULL, NULL, 1, '2027-01-01 02:19:57.550345+00', '2027-01-01 02:19:57.579271+00', NULL, NULL, 2, 0, 0, 0, '{21}', 1, 0, 0, '2027-01-01 02:19:57.579271+00', '2027-01-01 02:19:57.730856+00', 'redrive', true, NULL, false, NULL, false, NULL, 0, '{}', NULL, NULL, NULL, NULL, false, false, NULL);
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (6, 2, 'canary', 'on-call', 'wrong tax', 'since=2027-01-01T02:19:50.740961830Z key=(5 bytes)', NULL, NULL, 10, '2027-01-01 02:19:55.98859+00', '2027-01-01 02:19:56.668615+00', NULL, NULL, 1, 0, 0, 0, '{27}', 0, 0, 0, '2027-01-01 02:19:56.668615+00', '2027-01-01 02:20:02.486769+00', 'reprocess', false, '2', false, NULL, false, '803cfb5d-9cbf-4fe0-92f1-4d07ee609627', 1, '{}', NULL, '2027-01-01 02:19:50.740962+00', NULL, '\x616761696e', false, false, '{}');
INSERT INTO backstop.redrive_item VALUES (1, 9, 1, 'baebe08e-3ac6-78b7-330f-4587d8f6fc56', 0, 'processed', NULL, '98df512e', NULL);
INSERT INTO backstop.redrive_item VALUES (2, 3, 1, 'da59f821-5754-136f-b0d4-02e19f6426ca', 0, 'pending', NULL, '647cfed1', NULL);
INSERT INTO backstop.redrive_item VALUES (3, 22, 1, '1ceacb14-c9b0-bb70-d1f2-aa0ad82a48eb', 0, 'processed', NULL, '06bb577c', NULL);
INSERT INTO backstop.redrive_item VALUES (4, 19, 1, 'afaa2b97-32ad-3808-0caa-4cc54779556c', 0, 'failed', NULL, 'a05c89f5', 'another payload has the same idempotency key');
INSERT INTO backstop.redrive_item VALUES (4, 21, 2, '4ce1244f-ce86-b1c0-8e8d-8559617b4ca8', 0, 'failed', NULL, '750e3233', 'dev.backstop.TransientException at dev.backstop.it.store.RowsOfSchema2.handle');
INSERT INTO backstop.redrive_item VALUES (4, 23, 3, 'b7f945b4-42bd-e390-5b9b-0afbc9ae7288', 0, 'processed', NULL, NULL, NULL);
INSERT INTO backstop.redrive_item VALUES (4, 25, 4, 'b05040bf-b557-5266-9745-753d9b8c589f', 0, 'skipped', NULL, NULL, 'an at-most-once step may or may not have happened');
INSERT INTO backstop.redrive_item VALUES (4, 26, 5, '4309d773-276f-39a0-9c6c-6fdc48aa3985', 0, 'processed', NULL, NULL, NULL);
INSERT INTO backstop.redrive_item VALUES (6, 27, 27, 'ddccec44-188c-3258-316e-f5f9ac3e3b8b', 0, 'pending', 'kafka:release-cards/0@7', NULL, NULL);
INSERT INTO backstop.redrive_item VALUES (7, 21, 1, '4ce1244f-ce86-b1c0-8e8d-8559617b4ca8', 0, 'pending', NULL, '06bb577c', NULL);
INSERT INTO backstop.redrive_item VALUES (7, 26, 2, '4309d773-276f-39a0-9c6c-6fdc48aa3985', 0, 'pending', NULL, '06bb577c', NULL);
INSERT INTO backstop.redrive_item VALUES (8, 29, 1, '27040c2d-55a8-7a23-2e06-6409f83844bf', 0, 'processed', NULL, NULL, NULL);
INSERT INTO backstop.redrive_item VALUES (9, 29, 1, '27040c2d-55a8-7a23-2e06-6409f83844bf', 0, 'processed', NULL, '51bc11a0', NULL);
INSERT INTO backstop.relay VALUES (1, 'kafka:release-events', 'e65c16f7-92b0-4ac8-bfbd-c3b6523052d9', '2027-01-01 02:20:26.890576+00');
INSERT INTO backstop.relay VALUES (5, 'kafka:release-events', '374f5355-5879-4552-9432-59e76d2dc54a', '2027-01-01 02:20:32.597786+00');
INSERT INTO backstop.relay VALUES (2, 'kafka:release-events', '1a917c74-43a5-40eb-9db2-6060c55c3a71', '2027-01-01 02:20:32.681102+00');
INSERT INTO backstop.replay_count VALUES (4, 'inserted', 'ledger', 2);
INSERT INTO backstop.replay_count VALUES (4, 'updated', 'ledger', 0);
INSERT INTO backstop.replay_count VALUES (4, 'deleted', 'ledger', 0);
INSERT INTO backstop.replay_count VALUES (5, 'records', 'ignored', 1);
INSERT INTO backstop.replay_count VALUES (5, 'records', 'parked', 2);
INSERT INTO backstop.replay_count VALUES (5, 'records', 'expired', 1);
INSERT INTO backstop.replay_count VALUES (5, 'records', 'dead', 5);
INSERT INTO backstop.replay_count VALUES (5, 'records', 'done', 3);
INSERT INTO backstop.replay_count VALUES (8, 'inserted', 'ledger', 1);
INSERT INTO backstop.replay_count VALUES (8, 'updated', 'ledger', 0);
INSERT INTO backstop.replay_count VALUES (8, 'deleted', 'ledger', 0);
INSERT INTO backstop.replay_cursor VALUES (5, 'release-cards', 0, 12, 12);
INSERT INTO backstop.replay_cursor VALUES (6, 'release-cards', 0, 13, 13);
INSERT INTO backstop.reservation VALUES ('5aa18aa7-b4a5-2922-8fa3-2cc0d909374a', 1, 'a0313513-7ce9-eb6d-9807-c0225c0db95a', 6492911334967825639, 6492911334967825639, '2027-01-01 02:19:48.725777+00', '2027-01-01 02:19:48.725777+00');
INSERT INTO backstop.reservation VALUES ('807083a6-1cab-8926-26c7-b4f3176af288', 1, '66bdb5f5-8256-7d9f-2f8c-71bdd3ec516c', 7086643672215886428, 7086643672215886428, '2027-01-01 02:19:48.927641+00', '2027-01-01 02:19:48.927641+00');
INSERT INTO backstop.reservation VALUES ('ce5b5982-e711-9032-dc2f-1a747dd7b5e2', 1, 'e70ac19d-e153-d140-90c0-b8c441db3f48', 963231901761048630, 963231901761048630, '2027-01-01 02:19:48.927641+00', '2027-01-01 02:19:48.927641+00');
INSERT INTO backstop.reservation VALUES ('11a9a2ec-98b9-cd44-d1fe-92a74448ef57', 1, '314bdf8f-3ba7-0e36-1c8a-d155f4fd1bbf', -5720467220416975883, -5720467220416975883, '2027-01-01 02:19:48.927641+00', '2027-01-01 02:19:48.927641+00');
INSERT INTO backstop.reservation VALUES ('32d209f8-e087-5ce6-a73c-eaf04ce95d57', 1, 'e561b50c-fc43-4997-06a7-460c32444aa3', 5779527164152459992, 5779527164152459992, '2027-01-01 02:19:48.927641+00', '2027-01-01 02:19:48.927641+00');
INSERT INTO backstop.reservation VALUES ('5c398ce5-e346-ca25-08d6-9552cbf57d54', 1, 'cc9cbd28-2faf-6108-c3bd-909b011315c5', 1446482787895364035, 1446482787895364035, '2027-01-01 02:19:48.767547+00', '2027-01-01 02:19:48.767547+00');
INSERT INTO backstop.reservation VALUES ('5c82bc89-e9cc-57f6-9080-1712d851c941', 1, 'e9c57881-e462-9501-8839-a9a3a2a2ab42', -8967236172162388967, -8967236172162388967, '2027-01-01 02:19:48.927641+00', '2027-01-01 02:19:48.927641+00');
INSERT INTO backstop.reservation VALUES ('7afb2598-bfb0-97f9-b166-4f1f3b2ff4fd', 1, '978ce282-820a-d469-f3e6-a1401c07358a', -2492473714359730852, -2492473714359730852, '2027-01-01 02:19:48.927641+00', '2027-01-01 02:19:48.927641+00');
INSERT INTO backstop.reservation VALUES ('444a0d70-8203-4c2a-53ac-34264f42192c', 1, '375caaf7-727f-2bc2-a854-b8fc6011de24', 3172281174540560676, 3172281174540560676, '2027-01-01 02:19:49.111705+00', '2027-01-01 02:19:49.111705+00');
INSERT INTO backstop.reservation VALUES ('04e2c37f-982f-e2ce-3a8e-4b7ed39da122', 1, '17387384-b52a-00c6-d0b9-c0fafdff7986', -3165589393848684165, -3165589393848684165, '2027-01-01 02:19:49.175389+00', '2027-01-01 02:19:49.175389+00');
INSERT INTO backstop.reservation VALUES ('eee6579c-61aa-545d-b845-2d1898278ea2', 1, '4bb0d294-eb1d-a70f-a2c9-94182ac6accd', -5006994850953354864, -5006994850953354864, '2027-01-01 02:19:48.765127+00', '2027-01-01 02:19:48.765127+00');
INSERT INTO backstop.reservation VALUES ('c7d43454-3996-7142-81d1-987046d9e312', 2, '8f065941-a5c6-2ebc-b225-dcda03c30191', 587396484426082718, 6492911334967825639, '2027-01-01 02:19:52.657063+00', '2027-01-01 02:19:52.657063+00');
INSERT INTO backstop.reservation VALUES ('8488709d-314f-cdfb-bf31-8acfbbe66402', 2, '43d4b1c3-26a1-ea52-3ae9-28cded328873', -2850523364198956087, 963231901761048630, '2027-01-01 02:19:52.721172+00', '2027-01-01 02:19:52.721172+00');
INSERT INTO backstop.reservation VALUES ('40c1f35b-9c90-48bc-411c-cc552b16d35e', 2, 'e20b0357-8ff5-21c7-4a87-644eac520501', -9217218372326217465, -4840381317593516646, '2027-01-01 02:19:52.721172+00', '2027-01-01 02:19:52.721172+00');
INSERT INTO backstop.reservation VALUES ('8e372868-04a7-1ccd-acf3-7816eb01d00a', 2, '66628c65-7b2c-52a7-0e19-07924e637c14', -2793690203890743131, 1446482787895364035, '2027-01-01 02:19:52.665486+00', '2027-01-01 02:19:52.665486+00');
INSERT INTO backstop.reservation VALUES ('1ce20f47-185d-1f26-b8b4-446ea4a18e3c', 2, '0365f5c5-a953-2327-3f16-e4e83df5c152', -8359115992039518186, -7370084520693234435, '2027-01-01 02:19:52.966207+00', '2027-01-01 02:19:52.966207+00');
INSERT INTO backstop.reservation VALUES ('03e9b25c-2748-bd9d-23f5-7bae64ac83d2', 2, '20ed87e0-4f9a-993c-dd44-32973fffe105', -1453091178225945828, 3172281174540560676, '2027-01-01 02:19:53.063418+00', '2027-01-01 02:19:53.063418+00');
INSERT INTO backstop.step VALUES ('5c398ce5-e346-ca25-08d6-9552cbf57d54', 'mail', 1, 'intent', '36fcdf6e-4654-4d5a-8bf3-4cc3e56dac0d', 'cc9cbd28-2faf-6108-c3bd-909b011315c5', 'host/1', '2027-01-01 02:19:48.795467+00', '2027-01-01 02:19:48.856396+00', NULL, '2027-01-01 02:19:48.795467+00', NULL);
INSERT INTO backstop.step VALUES ('5aa18aa7-b4a5-2922-8fa3-2cc0d909374a', 'charge', 1, 'happened', 'b48177f8-264f-430b-9dc4-6dff4ab74af8', 'a0313513-7ce9-eb6d-9807-c0225c0db95a', 'host/1', '2027-01-01 02:19:48.794006+00', '2027-01-01 02:19:58.795093+00', '\x22726563656970742d3722', '2027-01-01 02:19:48.794006+00', NULL);
INSERT INTO backstop.step VALUES ('eee6579c-61aa-545d-b845-2d1898278ea2', 'charge', 1, 'happened', '4edc4801-be89-4b86-9300-875623b3f16f', '4bb0d294-eb1d-a70f-a2c9-94182ac6accd', 'host/1', '2027-01-01 02:19:48.824115+00', '2027-01-01 02:19:58.824972+00', '\x22726563656970742d3722', '2027-01-01 02:19:48.824115+00', NULL);
INSERT INTO backstop.step VALUES ('c7d43454-3996-7142-81d1-987046d9e312', 'charge', 2, 'happened', 'ee729c6d-3248-4872-a6c5-4a83c408dd7c', '8f065941-a5c6-2ebc-b225-dcda03c30191', 'host/1', '2027-01-01 02:19:52.693448+00', '2027-01-01 02:20:02.695024+00', '\xff424b53544f50010161613b8d270783712187723a0a96b10041ce75ca57e4c1ac1e8991a3b02d620de8161f980f4833755c', '2027-01-01 02:19:52.693448+00', NULL);
INSERT INTO backstop.step VALUES ('8e372868-04a7-1ccd-acf3-7816eb01d00a', 'mail', 2, 'intent', '6cd2449e-1195-4bab-a002-f79d82cab246', '66628c65-7b2c-52a7-0e19-07924e637c14', 'host/1', '2027-01-01 02:19:52.680742+00', '2027-01-01 02:19:52.701783+00', NULL, '2027-01-01 02:19:52.680742+00', '2027-01-01 02:20:03.860452+00');
INSERT INTO backstop.timer OVERRIDING SYSTEM VALUE VALUES (1, 2, 'kafka:release-events', '2120-01-01 00:00:00+00', 'f998bdef-3ffe-155d-7bd6-b5daf29cf485', '96197e14-d04f-4eb3-bcfc-25ae98dea638', 1777864617686472329, '\x64', '\xff424b53544f500101616161587aa69cd4e6c3f3765fbab02754e59f1f185ae349c664c6a3f3da37ba38d5d7d00625de6e', '\xff424b53544f5001016161f7ba85322d284187347cc25424d466fc833cdbb5b51cd2aa74ad7b4a', '2027-01-01 02:19:51.698836+00');
INSERT INTO backstop.timer OVERRIDING SYSTEM VALUE VALUES (2, 5, 'kafka:release-events', '2120-01-01 00:00:00+00', '191857fb-b68f-4f6a-932c-05a44f107616', '191857fb-b68f-4f6a-932c-05a44f107616', -7841886647899621866, NULL, '\x756e70616964', '\x', '2027-01-01 02:20:02.65034+00');
SELECT pg_catalog.setval('backstop.audit_id_seq', 27, true);
SELECT pg_catalog.setval('backstop.consumer_id_seq', 5, true);
SELECT pg_catalog.setval('backstop.message_id_seq', 39, true);
SELECT pg_catalog.setval('backstop.outbox_id_seq', 4, true);
SELECT pg_catalog.setval('backstop.redrive_id_seq', 9, true);
SELECT pg_catalog.setval('backstop.timer_id_seq', 2, true);
ALTER TABLE ONLY backstop.applied_edit
    ADD CONSTRAINT applied_edit_pkey PRIMARY KEY (origin_hash);
ALTER TABLE ONLY backstop.audit_batch
    ADD CONSTRAINT audit_batch_pkey PRIMARY KEY (audit_id, first_id);
ALTER TABLE ONLY backstop.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.consumer
    ADD CONSTRAINT consumer_name_key UNIQUE (name);
ALTER TABLE ONLY backstop.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.departed_version
    ADD CONSTRAINT departed_version_pkey PRIMARY KEY (consumer_id, version);
ALTER TABLE ONLY backstop.edit
    ADD CONSTRAINT edit_pkey PRIMARY KEY (message_id, audit_id);
ALTER TABLE ONLY backstop.erased
    ADD CONSTRAINT erased_pkey PRIMARY KEY (origin_hash);
ALTER TABLE ONLY backstop.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY backstop.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.key
    ADD CONSTRAINT key_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY backstop.message
    ADD CONSTRAINT message_origin_hash_key UNIQUE (origin_hash);
ALTER TABLE ONLY backstop.message
    ADD CONSTRAINT message_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (version);
ALTER TABLE ONLY backstop.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.rate_limit
    ADD CONSTRAINT rate_limit_pkey PRIMARY KEY (dependency, key_digest);
ALTER TABLE ONLY backstop.redrive_item
    ADD CONSTRAINT redrive_item_pkey PRIMARY KEY (redrive_id, message_id);
ALTER TABLE ONLY backstop.redrive_item
    ADD CONSTRAINT redrive_item_redrive_id_place_key UNIQUE (redrive_id, place);
ALTER TABLE ONLY backstop.redrive
    ADD CONSTRAINT redrive_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.relay
    ADD CONSTRAINT relay_pkey PRIMARY KEY (consumer_id, destination);
ALTER TABLE ONLY backstop.replay_count
    ADD CONSTRAINT replay_count_pkey PRIMARY KEY (redrive_id, what, name);
ALTER TABLE ONLY backstop.replay_cursor
    ADD CONSTRAINT replay_cursor_pkey PRIMARY KEY (redrive_id, topic, partition);
ALTER TABLE ONLY backstop.reservation
    ADD CONSTRAINT reservation_pkey PRIMARY KEY (inbox_hash);
ALTER TABLE ONLY backstop.step
    ADD CONSTRAINT step_pkey PRIMARY KEY (inbox_hash, name);
ALTER TABLE ONLY backstop.timer
    ADD CONSTRAINT timer_pkey PRIMARY KEY (consumer_id, destination, due_at, id);
CREATE INDEX applied_edit_by_age ON backstop.applied_edit USING btree (consumer_id, applied_at);
CREATE INDEX applied_edit_by_inbox ON backstop.applied_edit USING btree (inbox_hash);
CREATE INDEX audit_by_consumer ON backstop.audit USING btree (consumer_id, id);
CREATE INDEX inbox_by_age ON backstop.inbox USING btree (consumer_id, retained_from);
CREATE INDEX key_by_due ON backstop.key USING btree (consumer_id, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX key_deferred ON backstop.key USING btree (consumer_id) WHERE (deferred_until IS NOT NULL);
CREATE INDEX key_held ON backstop.key USING btree (consumer_id, held_by) WHERE (held_by IS NOT NULL);
CREATE INDEX message_by_inbox ON backstop.message USING btree (inbox_hash) WHERE (inbox_hash IS NOT NULL);
CREATE INDEX message_by_key ON backstop.message USING btree (key_hash, state, id);
CREATE INDEX message_by_origin ON backstop.message USING btree ("right"(origin, 64) COLLATE "C");
CREATE INDEX message_by_rival ON backstop.message USING btree (rival_hash) WHERE (rival_hash IS NOT NULL);
CREATE INDEX message_dead ON backstop.message USING btree (consumer_id, id) INCLUDE (cause, kind, failed_at, stored_at, key_hash, inbox_hash, origin_hash, needs_fix, overtaken, risks, accepted_risks, redrives, redrives_before) WHERE (state = 'dead'::text);
CREATE INDEX message_dead_by_cause ON backstop.message USING btree (cause, id) WHERE (state = 'dead'::text);
CREATE INDEX message_dead_by_key ON backstop.message USING btree ("substring"(key, 1, 64), id) WHERE ((state = 'dead'::text) AND (key IS NOT NULL));
CREATE INDEX message_dead_overtaken ON backstop.message USING btree (consumer_id, id) WHERE ((state = 'dead'::text) AND overtaken);
CREATE INDEX message_not_overtaken ON backstop.message USING btree (key_hash, id) WHERE ((failed_at IS NOT NULL) AND (NOT overtaken));
CREATE INDEX message_parked ON backstop.message USING btree (consumer_id, id) INCLUDE (stored_at) WHERE (state = 'parked'::text);
CREATE INDEX message_parked_by_key ON backstop.message USING btree ("substring"(key, 1, 64), id) WHERE ((state = 'parked'::text) AND (key IS NOT NULL));
CREATE INDEX message_undecoded ON backstop.message USING btree (consumer_id, state, stored_at) WHERE ((inbox_hash IS NULL) OR ((inbox_hash = origin_hash) AND (failed_at IS NOT NULL)));
CREATE INDEX outbox_failing ON backstop.outbox USING btree (key_digest, id) WHERE (retry_at IS NOT NULL);
CREATE INDEX outbox_pending ON backstop.outbox USING btree (consumer_id, destination, id) WHERE (set_aside_at IS NULL);
CREATE INDEX outbox_set_aside ON backstop.outbox USING btree (consumer_id, id) WHERE (set_aside_at IS NOT NULL);
CREATE INDEX redrive_holding ON backstop.redrive USING btree (consumer_id) WHERE (holds_keys AND (state = ANY (ARRAY['canary'::text, 'running'::text])));
CREATE INDEX reservation_by_check ON backstop.reservation USING btree (consumer_id, check_at);
CREATE INDEX step_by_age ON backstop.step USING btree (consumer_id, retained_from);
CREATE INDEX step_by_origin ON backstop.step USING btree (origin_hash);
CREATE INDEX step_in_doubt ON backstop.step USING btree (inbox_hash) WHERE (state = 'intent'::text);
CREATE INDEX step_in_doubt_by_origin ON backstop.step USING btree (origin_hash) WHERE (state = 'intent'::text);
CREATE TRIGGER stop_replays AFTER INSERT ON backstop.instance FOR EACH ROW WHEN ((new.version IS NULL)) EXECUTE FUNCTION backstop.stop_replays();
ALTER TABLE ONLY backstop.audit_batch
    ADD CONSTRAINT audit_batch_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES backstop.audit(id);
ALTER TABLE ONLY backstop.audit
    ADD CONSTRAINT audit_consumer_id_fkey FOREIGN KEY (consumer_id) REFERENCES backstop.consumer(id);
ALTER TABLE ONLY backstop.edit
    ADD CONSTRAINT edit_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES backstop.audit(id);
ALTER TABLE ONLY backstop.instance
    ADD CONSTRAINT instance_consumer_id_fkey FOREIGN KEY (consumer_id) REFERENCES backstop.consumer(id);
ALTER TABLE ONLY backstop.redrive
    ADD CONSTRAINT redrive_consumer_id_fkey FOREIGN KEY (consumer_id) REFERENCES backstop.consumer(id);
