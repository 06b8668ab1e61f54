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
    'discarded'
);
SET default_tablespace = '';
SET default_table_access_method = heap;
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
CREATE TABLE backstop.erased (
    origin_hash uuid NOT NULL
);
CREATE TABLE backstop.inbox (
    hash uuid NOT NULL,
    digest bigint NOT NULL,
    retained_from timestamp with time zone DEFAULT now() NOT NULL,
    consumer_id integer NOT NULL,
    outcome backstop.outcome NOT NULL
);
CREATE TABLE backstop.instance (
    id uuid NOT NULL,
    consumer_id integer NOT NULL,
    name text NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    paused_because text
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
    ((m.redrives - m.redrives_before) >= c.max_redrives) AS capped
   FROM ((backstop.message m
     JOIN backstop.consumer c ON ((c.id = m.consumer_id)))
     CROSS JOIN LATERAL ( SELECT ((EXISTS ( SELECT
                   FROM backstop.step s
                  WHERE ((s.inbox_hash = m.inbox_hash) AND (s.state = 'intent'::text)))) OR (EXISTS ( SELECT
                   FROM backstop.step s
                  WHERE ((s.origin_hash = m.origin_hash) AND (s.state = 'intent'::text))))) AS in_doubt,
            (((m.overtaken AND (c.when_overtaken <> 'replay'::text)) OR ('overtaken'::text = ANY (m.risks))) AND ('overtaken'::text <> ALL (m.accepted_risks))) AS overtaken,
            (((m.stored_at < (now() - c.replay_window)) OR ('stale'::text = ANY (m.risks))) AND ('stale'::text <> ALL (m.accepted_risks))) AS stale,
            (('conflict'::text = ANY (m.risks)) AND ('conflict'::text <> ALL (m.accepted_risks))) AS conflict,
            (('imported'::text = ANY (m.risks)) AND ('imported'::text <> ALL (m.accepted_risks))) AS imported,
            (('rule'::text = ANY (m.risks)) AND ('rule'::text <> ALL (m.accepted_risks))) AS rule) r);
CREATE TABLE backstop.key (
    hash uuid NOT NULL,
    consumer_id integer NOT NULL,
    due_at timestamp with time zone,
    lease uuid,
    read_through bigint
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
    CONSTRAINT redrive_item_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'processed'::text, 'failed'::text, 'skipped'::text])))
)
WITH (fillfactor='50');
CREATE TABLE backstop.relay (
    consumer_id integer NOT NULL,
    destination text NOT NULL,
    lease uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (1, 1, '2026-12-25 15:02:39.696397+00', 'on-call', 'postgres', 'mark-fixed', 'kind=permanent', 7, 'fixed', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (2, 1, '2026-12-25 15:02:39.737893+00', 'on-call', 'postgres', 'approve', 'risk=overtaken key=(6 bytes)', 1, 'order does not matter', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (3, 1, '2026-12-25 15:02:39.757465+00', 'on-call', 'postgres', 'edit', 'id=9', 1, 'a typo', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (4, 1, '2026-12-25 15:02:39.773877+00', 'on-call', 'postgres', 'erase', 'key=(6 bytes)', 1, 'asked for', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (5, 1, '2026-12-25 15:02:39.799259+00', 'on-call', 'postgres', 'discard', 'key=(9 bytes)', 1, 'not needed', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (6, 1, '2026-12-25 15:02:39.834361+00', 'on-call', 'postgres', 'redrive', 'redrive=1 key=(8 bytes)', 1, 'go', 1);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (7, 1, '2026-12-25 15:02:40.119235+00', 'on-call', 'postgres', 'import', 'from=sqs:old-dlq.fifo', 1, 'moving over', NULL);
INSERT INTO backstop.audit OVERRIDING SYSTEM VALUE VALUES (8, 1, '2026-12-25 15:02:40.200208+00', 'on-call', 'postgres', 'pause', 'consumer=ledger', 0, 'upgrading', NULL);
INSERT INTO backstop.audit_batch VALUES (1, 3, 11, '{3,4,7,8,9,10,11}');
INSERT INTO backstop.audit_batch VALUES (2, 8, 8, '{8}');
INSERT INTO backstop.audit_batch VALUES (3, 9, 9, '{9}');
INSERT INTO backstop.audit_batch VALUES (4, 3, 3, '{3}');
INSERT INTO backstop.audit_batch VALUES (5, 4, 4, '{4}');
INSERT INTO backstop.audit_batch VALUES (7, 18, 18, '{18}');
INSERT INTO backstop.consumer OVERRIDING SYSTEM VALUE VALUES (1, 'ledger', 'key', 'unsafe', '876000:00:00', '876000:00:00', 5, 'upgrading');
INSERT INTO backstop.erased VALUES ('e5e29cae-85ba-ba3e-01d2-093f99d4d15f');
INSERT INTO backstop.inbox VALUES ('908fe2ac-7898-5a36-05cc-943fe5021d06', 6534474336236945162, '2026-12-25 15:02:38.610796+00', 1, 'done');
INSERT INTO backstop.inbox VALUES ('ce5b5982-e711-9032-dc2f-1a747dd7b5e2', 963231901761048630, '2026-12-25 15:02:38.884014+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('d76989b0-317c-7404-dc5f-146f3d741c11', 0, '2026-12-25 15:02:38.884014+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('d803bc60-7815-3954-b9ee-7dbd8b8e12bb', 0, '2026-12-25 15:02:38.884014+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('e3d0ac82-b951-0c9b-b636-7a4cdde316b9', 0, '2026-12-25 15:02:38.884014+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('32d209f8-e087-5ce6-a73c-eaf04ce95d57', 5779527164152459992, '2026-12-25 15:02:38.884014+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('5c398ce5-e346-ca25-08d6-9552cbf57d54', 1446482787895364035, '2026-12-25 15:02:38.884014+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('7afb2598-bfb0-97f9-b166-4f1f3b2ff4fd', -2492473714359730852, '2026-12-25 15:02:38.884014+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('04e2c37f-982f-e2ce-3a8e-4b7ed39da122', -3165589393848684165, '2026-12-25 15:02:38.969945+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('444a0d70-8203-4c2a-53ac-34264f42192c', 3172281174540560676, '2026-12-25 15:02:38.969945+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('0096af26-8b68-7ccb-575f-efc1d1746f6b', 4438396229856141958, '2026-12-25 15:02:39.015948+00', 1, 'done');
INSERT INTO backstop.inbox VALUES ('eee6579c-61aa-545d-b845-2d1898278ea2', -5006994850953354864, '2026-12-25 15:02:39.608186+00', 1, 'dead');
INSERT INTO backstop.inbox VALUES ('807083a6-1cab-8926-26c7-b4f3176af288', 7086643672215886428, '2026-12-25 15:02:39.773877+00', 1, 'discarded');
INSERT INTO backstop.inbox VALUES ('5c82bc89-e9cc-57f6-9080-1712d851c941', -8967236172162388967, '2026-12-25 15:02:39.799259+00', 1, 'discarded');
INSERT INTO backstop.inbox VALUES ('11a9a2ec-98b9-cd44-d1fe-92a74448ef57', -5720467220416975883, '2026-12-25 15:02:40.057825+00', 1, 'done');
INSERT INTO backstop.inbox VALUES ('b0c35af9-8da6-51df-ccd7-56c7a4e22ef2', 0, '2026-12-25 15:02:40.119235+00', 1, 'dead');
INSERT INTO backstop.instance VALUES ('f8788031-490c-40b6-8cf8-4182296aa964', 1, 'host/1', '2026-12-25 15:02:37.828994+00', '2026-12-25 15:02:39.875877+00', NULL);
INSERT INTO backstop.key VALUES ('4e22e1fa-965d-abe1-6367-8448f4cc1b11', 1, '2026-12-25 15:03:08.879353+00', '2c0fb74d-7d10-42e1-8c83-661cfdf8448e', 1);
INSERT INTO backstop.key VALUES ('1e825413-b0cd-7b41-6571-740d370c3c16', 1, '2026-12-25 16:17:15.827456+00', NULL, NULL);
INSERT INTO backstop.key VALUES ('2f473cb0-9af0-500a-1aac-a79fc3a78ca5', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('3af8a90c-59b6-63b8-be0c-ed56308f9a7b', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('5a8a616e-23e3-0b72-a8d9-82a03f79b7ba', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('8f080e1b-99b9-d93b-13d8-80f20f81d116', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('c38286f1-2811-c394-54c8-c15edf574201', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('d803bc60-7815-3954-b9ee-7dbd8b8e12bb', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('da59f821-5754-136f-b0d4-02e19f6426ca', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('e24dbbc6-4426-ddaf-85f1-384a44bcd396', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('fdc4030c-f449-8d4f-71c8-ae798c1a5fe6', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('77823f9f-b40a-ffe5-f3d1-d9aee8fd99e7', 1, NULL, NULL, NULL);
INSERT INTO backstop.key VALUES ('51727dbf-4d01-a086-138b-504a9a1c2e9b', 1, NULL, NULL, NULL);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (1, 1, 'parked', 'ae6d225f-b0bd-af10-4770-d1b91a5388f7', '4e22e1fa-965d-abe1-6367-8448f4cc1b11', '751af436-b506-1f65-b152-d901711b86c0', '2026-12-25 15:02:38.813293+00', 'kafka:release-payments/0@3', '\x6c6561736564', '\x6c65617365642d31', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.813293+00', 1, NULL, 0, NULL, NULL, 'transient', '647cfed1', 'dev.backstop.TransientException at dev.backstop.it.store.ReleaseDump.handle', 'no answer', NULL, '[{"kind": "transient", "reason": "no answer", "attempt": 1, "failedAt": "2026-12-25T15:02:38.813293+00:00", "instance": "host/1"}]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (5, 1, 'dead', 'd76989b0-317c-7404-dc5f-146f3d741c11', 'e24dbbc6-4426-ddaf-85f1-384a44bcd396', 'd76989b0-317c-7404-dc5f-146f3d741c11', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/1@0', '\x6f74686572', '\x646f6e652d312f6f74686572', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.884014+00', 1, NULL, 0, NULL, NULL, 'conflict', 'a02aaa4f', 'another payload has the same idempotency key', 'a different payload was already settled under this message''s idempotency key', '', '[{"kind": "conflict", "reason": "a different payload was already settled under this message''s idempotency key", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.884014+00', false, false, '{conflict}', '{}', NULL, NULL, 0, 0, NULL, 1);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (6, 1, 'dead', 'aa24c753-f383-017a-a08c-d81d7af3de72', '2f473cb0-9af0-500a-1aac-a79fc3a78ca5', '444a0d70-8203-4c2a-53ac-34264f42192c', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/1@2', '\x6275676779', '\x62756767792d31', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.884014+00', 2, NULL, 0, NULL, NULL, 'unexpected', 'ba8bff36', 'java.lang.IllegalStateException at dev.backstop.it.store.ReleaseDump.handle', 'IllegalStateException: a bug', 'java.lang.IllegalStateException: a bug
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:211)', '[{"kind": "unexpected", "reason": "IllegalStateException: a bug", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}, {"kind": "unexpected", "reason": "IllegalStateException: a bug", "attempt": 2, "failedAt": "2026-12-25T15:02:38.969945+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.969945+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 2);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (2, 1, 'dead', 'bf4f08a6-1e3a-a6d0-77ec-933b8fa74a51', 'da59f821-5754-136f-b0d4-02e19f6426ca', '04e2c37f-982f-e2ce-3a8e-4b7ed39da122', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/0@4', '\x657868617573746564', '\x6578686175737465642d31', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.884014+00', 2, NULL, 0, NULL, NULL, 'transient', '647cfed1', 'dev.backstop.TransientException at dev.backstop.it.store.ReleaseDump.handle', 'no answer', 'dev.backstop.TransientException: no answer
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:206)', '[{"kind": "transient", "reason": "no answer", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}, {"kind": "transient", "reason": "no answer", "attempt": 2, "failedAt": "2026-12-25T15:02:38.969945+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.969945+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 2);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (12, 1, 'dead', 'd803bc60-7815-3954-b9ee-7dbd8b8e12bb', 'd803bc60-7815-3954-b9ee-7dbd8b8e12bb', 'd803bc60-7815-3954-b9ee-7dbd8b8e12bb', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/2@4', NULL, '\x00ff', '\x', 1798210958789, NULL, '2026-12-25 15:02:38.884014+00', 1, NULL, 0, NULL, NULL, 'undecodable', '4204b6b2', 'java.nio.charset.MalformedInputException', 'MalformedInputException: Input length = 1', 'java.nio.charset.MalformedInputException: Input length = 1
	at java.base/java.nio.charset.CoderResult.throwException(CoderResult.java:274)
	at java.base/java.nio.charset.CharsetDecoder.decode(CharsetDecoder.java:820)
	at dev.backstop.Decoder.lambda$text$1(Decoder.java:31)
	at dev.backstop.Decoder.decodeMessage(Decoder.java:21)', '[{"kind": "undecodable", "reason": "MalformedInputException: Input length = 1", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.884014+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (13, 1, 'dead', 'c2866e7c-3614-b6c2-509d-4095a7df64b3', '3af8a90c-59b6-63b8-be0c-ed56308f9a7b', '5c398ce5-e346-ca25-08d6-9552cbf57d54', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/1@3', '\x646f75627466756c', '\x646f75627466756c2d31', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.884014+00', 1, NULL, 0, NULL, NULL, 'in-doubt', 'fa82cb68', 'HTTP 502 at dev.backstop.it.store.ReleaseDump.handle', 'step ''mail'' may or may not have happened; caused by HTTP 502', 'dev.backstop.internal.policy.InDoubtException: step ''mail'' may or may not have happened
	at dev.backstop.internal.effects.AtMostOnceCall.run(AtMostOnceCall.java:88)
	at dev.backstop.internal.effects.Calls.atMostOnce(Calls.java:129)
	at dev.backstop.internal.effects.Calls.runAtMostOnce(Calls.java:113)
	at dev.backstop.internal.run.AttemptContext.runAtMostOnce(AttemptContext.java:102)
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:212)
Caused by: dev.backstop.TransientException: HTTP 502
	at dev.backstop.HttpStatus.failure(HttpStatus.java:65)
	at dev.backstop.HttpStatus.check(HttpStatus.java:44)
	at dev.backstop.it.store.ReleaseDump.lambda$handle$12(ReleaseDump.java:212)
	at dev.backstop.internal.effects.Calls.lambda$asCall$3(Calls.java:189)
	at dev.backstop.internal.effects.Calls.lambda$atMostOnce$0(Calls.java:129)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$1(AtMostOnceCall.java:117)
	at dev.backstop.internal.effects.Try.run(Try.java:30)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$2(AtMostOnceCall.java:123)
	at io.micrometer.observation.Observation.tryScoped(Observation.java:848)
	at dev.backstop.internal.effects.Effects.lambda$start$2(Effects.java:85)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1136)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:635)
Caused by: dev.backstop.internal.policy.HttpAnswer: HTTP 502
	at dev.backstop.HttpStatus.failure(HttpStatus.java:60)
	at dev.backstop.HttpStatus.check(HttpStatus.java:44)
	at dev.backstop.it.store.ReleaseDump.lambda$handle$12(ReleaseDump.java:212)
	at dev.backstop.internal.effects.Calls.lambda$asCall$3(Calls.java:189)
	at dev.backstop.internal.effects.Calls.lambda$atMostOnce$0(Calls.java:129)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$1(AtMostOnceCall.java:117)
	at dev.backstop.internal.effects.Try.run(Try.java:30)
	at dev.backstop.internal.effects.AtMostOnceCall.lambda$start$2(AtMostOnceCall.java:123)
	at io.micrometer.observation.Observation.tryScoped(Observation.java:848)
	at dev.backstop.internal.effects.Effects.lambda$start$2(Effects.java:85)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1136)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:635)', '[{"kind": "in-doubt", "reason": "step ''mail'' may or may not have happened; caused by HTTP 502", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.884014+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (16, 1, 'parked', 'fd550aa2-25c5-57c3-19f5-0d9767a75179', '1e825413-b0cd-7b41-6571-740d370c3c16', '5aa18aa7-b4a5-2922-8fa3-2cc0d909374a', '2026-12-25 15:02:39.044456+00', 'kafka:release-payments/0@1', '\x77616974696e67', '\x77616974696e672d31', '\x', 1798210958773, NULL, '2026-12-25 16:17:15.827456+00', 1, NULL, 0, NULL, NULL, 'transient', '647cfed1', 'dev.backstop.TransientException at dev.backstop.it.store.ReleaseDump.handle', 'later', NULL, '[{"kind": "transient", "reason": "later", "attempt": 1, "failedAt": "2026-12-25T15:02:39.044456+00:00", "instance": "host/1"}]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (17, 1, 'parked', 'c4f9b8d9-0f76-c9a1-1bab-1995a1dfaff2', '1e825413-b0cd-7b41-6571-740d370c3c16', NULL, '2026-12-25 15:02:39.074023+00', 'kafka:release-payments/0@2', '\x77616974696e67', '\x77616974696e672d32', '\x', 1798210958773, NULL, '2026-12-25 15:02:39.074023+00', 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 0);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (10, 1, 'dead', '19a66665-e7c3-1d27-b1d5-11a49add520d', '5a8a616e-23e3-0b72-a8d9-82a03f79b7ba', '7afb2598-bfb0-97f9-b166-4f1f3b2ff4fd', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/2@3', '\x72756c6564', '\x72756c65642d626164', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.884014+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:215)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.884014+00', false, false, '{rule}', '{}', 'the books are closed', NULL, 0, 0, NULL, 1);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (15, 1, 'dead', 'd46593bd-b542-b6f6-1a6b-4fcc6e997f37', '77823f9f-b40a-ffe5-f3d1-d9aee8fd99e7', 'eee6579c-61aa-545d-b845-2d1898278ea2', '2026-12-25 15:02:39.044456+00', 'kafka:release-payments/1@1', '\x6372617368696e67', '\x6372617368696e672d31', '\x', 1798210958773, NULL, '2026-12-25 15:02:39.108777+00', 2, NULL, 3, NULL, NULL, 'crash', 'da04395a', 'the JVM died while running the message', 'the JVM died twice while this message was running alone in it', '', '[{"kind": "transient", "reason": "later", "attempt": 1, "failedAt": "2026-12-25T15:02:39.044456+00:00", "instance": "host/1"}, {"kind": "crash", "reason": "the JVM died twice while this message was running alone in it", "attempt": 2, "failedAt": "2026-12-25T15:02:39.608186+00:00", "instance": "host/1"}]', '2026-12-25 15:02:39.608186+00', true, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 2);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (11, 1, 'dead', 'e3d0ac82-b951-0c9b-b636-7a4cdde316b9', 'c38286f1-2811-c394-54c8-c15edf574201', 'e3d0ac82-b951-0c9b-b636-7a4cdde316b9', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/1@5', '\x746f6d6273746f6e65', NULL, '\x0000000574726163650000000131000000046e6f6e65ffffffff0000000574726163650000000132', 1798210958788, NULL, '2026-12-25 15:02:38.884014+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'a tombstone has no payload; check isTombstone() first', 'dev.backstop.PermanentException: a tombstone has no payload; check isTombstone() first
	at dev.backstop.internal.run.ReceivedMessage.payload(ReceivedMessage.java:29)
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:195)', '[{"kind": "permanent", "reason": "a tombstone has no payload; check isTombstone() first", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.884014+00', false, false, '{}', '{}', NULL, NULL, 0, 0, NULL, 1);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (8, 1, 'dead', '128e5791-0fa0-cf91-0478-8bb304e64495', '8f080e1b-99b9-d93b-13d8-80f20f81d116', '32d209f8-e087-5ce6-a73c-eaf04ce95d57', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/2@0', '\x706173736564', '\x7061737365642d626164', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.884014+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:215)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.884014+00', false, true, '{}', '{overtaken}', NULL, NULL, 0, 0, NULL, 1);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (9, 1, 'dead', '196d1694-ce83-db82-c019-e22c623bad68', 'fdc4030c-f449-8d4f-71c8-ae798c1a5fe6', 'ce5b5982-e711-9032-dc2f-1a747dd7b5e2', '2026-12-25 15:02:38.884014+00', 'kafka:release-payments/2@2', '\x656469746564', '\x6564697465642d626164', '\x', 1798210958773, NULL, '2026-12-25 15:02:38.884014+00', 1, NULL, 0, NULL, NULL, 'permanent', '98df512e', 'dev.backstop.PermanentException at dev.backstop.it.store.ReleaseDump.handle', 'refused', 'dev.backstop.PermanentException: refused
	at dev.backstop.it.store.ReleaseDump.handle(ReleaseDump.java:215)', '[{"kind": "permanent", "reason": "refused", "attempt": 1, "failedAt": "2026-12-25T15:02:38.884014+00:00", "instance": "host/1"}]', '2026-12-25 15:02:38.884014+00', false, false, '{}', '{}', NULL, '\x6564697465642d6261642f6d656e646564', 0, 0, NULL, 1);
INSERT INTO backstop.message OVERRIDING SYSTEM VALUE VALUES (18, 1, 'dead', 'b0c35af9-8da6-51df-ccd7-56c7a4e22ef2', '51727dbf-4d01-a086-138b-504a9a1c2e9b', 'b0c35af9-8da6-51df-ccd7-56c7a4e22ef2', '2026-12-25 15:02:40.119235+00', 'sqs:old.fifo/m-1', '\x6f6c64', '\x696d706f727465642d31', '\x', 1, 10000000000000000000000000, '2026-12-25 15:02:40.119235+00', 3, NULL, 0, NULL, NULL, 'imported', 'c99ed162', 'imported from sqs:old-dlq.fifo', 'moved by a RedrivePolicy', '', '[]', '2026-12-25 15:02:40.119235+00', false, false, '{imported}', '{}', NULL, NULL, 0, 0, NULL, 3);
INSERT INTO backstop.migration VALUES (1, '2026-12-25 15:02:37.382981+00');
INSERT INTO backstop.outbox OVERRIDING SYSTEM VALUE VALUES (2, 1, 'kafka:release-events', '908fe2ac-7898-5a36-05cc-943fe5021d06', false, 'c8112e31-3db1-43ab-b66e-17a81e66ffc7', 4477677635727087946, '\x62', NULL, '\x', '2026-12-25 15:02:38.636053+00', 1, NULL, '2026-12-25 15:02:38.649924+00', 'the broker is away');
INSERT INTO backstop.outbox OVERRIDING SYSTEM VALUE VALUES (1, 1, 'kafka:release-events', '908fe2ac-7898-5a36-05cc-943fe5021d06', false, '2b31b079-bfe1-4248-a1fe-e47aa95c504f', -3848465438864589366, '\x61', '\x626f6f6b6564', '\x', '2026-12-25 15:02:38.635706+00', 3, '2026-12-25 15:02:41.498102+00', NULL, 'the broker is away');
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (1, 1, 'finished', 'on-call', 'go', 'key=(8 bytes)', NULL, NULL, 10, '2026-12-25 15:02:39.805941+00', '2026-12-25 15:02:39.834361+00', '2026-12-25 15:02:40.075631+00', NULL, 1, 1, 0, 0, '{}', 1, 1, 0, '2026-12-25 15:02:39.834361+00', '2026-12-25 15:02:40.079456+00');
INSERT INTO backstop.redrive OVERRIDING SYSTEM VALUE VALUES (2, 1, 'planned', 'on-call', '', 'key=(9 bytes)', NULL, NULL, 10, '2026-12-25 15:02:40.089877+00', NULL, NULL, NULL, 1, 0, 0, 0, '{}', 0, 0, 0, '2026-12-25 15:02:40.089877+00', '2026-12-25 15:02:40.089877+00');
INSERT INTO backstop.redrive_item VALUES (1, 7, 1, 'baebe08e-3ac6-78b7-330f-4587d8f6fc56', 0, 'processed');
INSERT INTO backstop.redrive_item VALUES (2, 2, 1, 'da59f821-5754-136f-b0d4-02e19f6426ca', 0, 'pending');
INSERT INTO backstop.relay VALUES (1, 'kafka:release-events', '8f6ac5a4-7dcc-4352-b9fd-f41f14f271fd', '2026-12-25 15:03:07.781596+00');
INSERT INTO backstop.step VALUES ('5c398ce5-e346-ca25-08d6-9552cbf57d54', 'mail', 1, 'intent', 'abe603db-91e5-4067-9aff-ff5f94c3839e', 'c2866e7c-3614-b6c2-509d-4095a7df64b3', 'host/1', '2026-12-25 15:02:38.836301+00', '2026-12-25 15:02:38.858895+00', NULL, '2026-12-25 15:02:38.836301+00');
INSERT INTO backstop.step VALUES ('5aa18aa7-b4a5-2922-8fa3-2cc0d909374a', 'charge', 1, 'happened', '8daa0edd-7af0-4434-9033-b816bdaddbb2', 'fd550aa2-25c5-57c3-19f5-0d9767a75179', 'host/1', '2026-12-25 15:02:38.820976+00', '2026-12-25 15:02:48.84243+00', '\x22726563656970742d3722', '2026-12-25 15:02:38.820976+00');
INSERT INTO backstop.step VALUES ('eee6579c-61aa-545d-b845-2d1898278ea2', 'charge', 1, 'happened', '8f21dbfc-0cb9-47ef-b4d6-025abe1898ee', 'd46593bd-b542-b6f6-1a6b-4fcc6e997f37', 'host/1', '2026-12-25 15:02:38.836644+00', '2026-12-25 15:02:48.840329+00', '\x22726563656970742d3722', '2026-12-25 15:02:38.836644+00');
SELECT pg_catalog.setval('backstop.audit_id_seq', 8, true);
SELECT pg_catalog.setval('backstop.consumer_id_seq', 1, true);
SELECT pg_catalog.setval('backstop.message_id_seq', 18, true);
SELECT pg_catalog.setval('backstop.outbox_id_seq', 2, true);
SELECT pg_catalog.setval('backstop.redrive_id_seq', 2, true);
ALTER TABLE ONLY backstop.audit_batch
    ADD CONSTRAINT audit_batch_pkey PRIMARY KEY (audit_id, first_id);
ALTER TABLE ONLY backstop.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.consumer
    ADD CONSTRAINT consumer_name_key UNIQUE (name);
ALTER TABLE ONLY backstop.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY backstop.redrive_item
    ADD CONSTRAINT redrive_item_pkey PRIMARY KEY (redrive_id, message_id);
ALTER TABLE ONLY backstop.redrive_item
    ADD CONSTRAINT redrive_item_redrive_id_place_key UNIQUE (redrive_id, place);
ALTER TABLE ONLY backstop.redrive
    ADD CONSTRAINT redrive_pkey PRIMARY KEY (id);
ALTER TABLE ONLY backstop.relay
    ADD CONSTRAINT relay_pkey PRIMARY KEY (consumer_id, destination);
ALTER TABLE ONLY backstop.step
    ADD CONSTRAINT step_pkey PRIMARY KEY (inbox_hash, name);
CREATE INDEX audit_by_consumer ON backstop.audit USING btree (consumer_id, id);
CREATE INDEX inbox_by_age ON backstop.inbox USING btree (consumer_id, retained_from);
CREATE INDEX key_by_due ON backstop.key USING btree (consumer_id, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX message_by_inbox ON backstop.message USING btree (inbox_hash) WHERE (inbox_hash IS NOT NULL);
CREATE INDEX message_by_key ON backstop.message USING btree (key_hash, state, id);
CREATE INDEX message_dead ON backstop.message USING btree (consumer_id, id) INCLUDE (cause, kind, failed_at, stored_at, key_hash, inbox_hash, origin_hash, needs_fix, overtaken, risks, accepted_risks, redrives, redrives_before) WHERE (state = 'dead'::text);
CREATE INDEX message_dead_by_cause ON backstop.message USING btree (cause, id) WHERE (state = 'dead'::text);
CREATE INDEX message_dead_by_key ON backstop.message USING btree ("substring"(key, 1, 64), id) WHERE ((state = 'dead'::text) AND (key IS NOT NULL));
CREATE INDEX message_dead_overtaken ON backstop.message USING btree (consumer_id, id) WHERE ((state = 'dead'::text) AND overtaken);
CREATE INDEX message_not_overtaken ON backstop.message USING btree (key_hash, id) WHERE ((failed_at IS NOT NULL) AND (NOT overtaken));
CREATE INDEX message_parked ON backstop.message USING btree (consumer_id, id) INCLUDE (stored_at) WHERE (state = 'parked'::text);
CREATE INDEX outbox_failing ON backstop.outbox USING btree (key_digest, id) WHERE (retry_at IS NOT NULL);
CREATE INDEX outbox_pending ON backstop.outbox USING btree (consumer_id, destination, id) WHERE (set_aside_at IS NULL);
CREATE INDEX outbox_set_aside ON backstop.outbox USING btree (consumer_id, id) WHERE (set_aside_at IS NOT NULL);
CREATE INDEX step_by_age ON backstop.step USING btree (consumer_id, retained_from);
CREATE INDEX step_by_origin ON backstop.step USING btree (origin_hash);
CREATE INDEX step_in_doubt ON backstop.step USING btree (inbox_hash) WHERE (state = 'intent'::text);
CREATE INDEX step_in_doubt_by_origin ON backstop.step USING btree (origin_hash) WHERE (state = 'intent'::text);
ALTER TABLE ONLY backstop.audit_batch
    ADD CONSTRAINT audit_batch_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES backstop.audit(id);
ALTER TABLE ONLY backstop.audit
    ADD CONSTRAINT audit_consumer_id_fkey FOREIGN KEY (consumer_id) REFERENCES backstop.consumer(id);
ALTER TABLE ONLY backstop.instance
    ADD CONSTRAINT instance_consumer_id_fkey FOREIGN KEY (consumer_id) REFERENCES backstop.consumer(id);
ALTER TABLE ONLY backstop.redrive
    ADD CONSTRAINT redrive_consumer_id_fkey FOREIGN KEY (consumer_id) REFERENCES backstop.consumer(id);
