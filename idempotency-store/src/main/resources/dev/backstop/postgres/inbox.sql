-- name: inbox.admit
select hash, digest, outcome = 'dead' from {schema}.inbox where hash = any (:inboxHashes::uuid[])
union all
select hash, null, null from {schema}.key where hash = any (:keyHashes::uuid[])

-- name: inbox.claim
-- plan: any
-- Waits for an uncommitted twin. The arrays are sorted, so two groups cannot deadlock here.
-- Gives the hashes that lost. A planner that saw the arrays' size would plan each small group anew.
with claim as (
  select unnest((select :hashes::uuid[])) as hash, unnest((select :digests::bigint[])) as digest,
         unnest((select :dead::boolean[])) as dead
), won as (
  insert into {schema}.inbox (hash, digest, consumer_id, outcome)
  select hash, digest, :consumer, case when dead then 'dead'::{schema}.outcome else 'done' end from claim
  on conflict do nothing
  returning hash
)
select hash from claim
where (select count(*) from won) < (select count(*) from claim) and hash not in (select hash from won)

-- name: inbox.claim_or_raise
-- plan: any
-- Raises on a twin, in a failed transaction, and in any transaction but the one that Backstop
-- began. So a COMMIT sent right behind it commits all or nothing.
insert into {schema}.inbox (hash, digest, consumer_id, outcome)
values (case when current_setting('backstop.began', true) = 'on' then :hash::uuid end, :digest, :consumer, 'done')

-- name: inbox.revive
update {schema}.inbox set outcome = 'done', retained_from = now()
where hash = any (:hashes::uuid[]) and outcome = 'dead'
returning hash

-- name: inbox.prune
-- A row that a message refers to starts a new retention, or every batch would meet it again.
with expired as (
  select ctid, (select true from {schema}.message m where m.inbox_hash = i.hash limit 1) as spared
  from {schema}.inbox i
  where consumer_id = :consumer and retained_from < (
    -- A parked message may be an undecoded twin of any row that was there when it was parked.
    select coalesce(min(stored_at), now()) - :retention * interval '1 millisecond'
    from {schema}.message where consumer_id = :consumer and state = 'parked')
  order by retained_from
  limit :batch
  for update skip locked
), kept as (
  update {schema}.inbox set retained_from = now()
  where ctid = any (array(select ctid from expired where spared))
), deleted as (
  delete from {schema}.inbox
  where ctid = any (array(select ctid from expired where spared is null))
)
select count(*) from expired
