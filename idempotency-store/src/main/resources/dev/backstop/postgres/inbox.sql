-- name: inbox.look_up
-- Most consumers have no reservations, and are spared the search for them.
with wanted as materialized (select :inboxHashes::uuid[] as hashes)
select 'inbox', hash, digest, coalesce(content_digest, digest), outcome = 'dead', null::uuid
from wanted, {schema}.inbox_rows(hashes)
union all
select 'reservation', inbox_hash, digest, content_digest, null, origin_hash
from {schema}.reservation
where inbox_hash = any ((select hashes from wanted)::uuid[])
  and (select max(check_at) from {schema}.reservation where consumer_id = :consumer) is not null
union all
select 'key', hash, null, null, null, null from {schema}.key where hash = any (:keyHashes::uuid[])

-- name: inbox.claim
-- plan: any
select * from {schema}.inbox_claim(:hashes::uuid[], :digests::bigint[], :contentDigests::bigint[], :dead::boolean[], :consumer::integer)

-- name: inbox.claim_or_raise
-- plan: any
-- Raises on a twin, in a failed transaction, and in any transaction but the one that Backstop
-- began. So a COMMIT sent right behind it commits all or nothing.
insert into {schema}.inbox (hash, digest, content_digest, consumer_id, outcome)
values (case when current_setting('backstop.began', true) = 'on' then :hash::uuid end, :digest,
        :contentDigest, :consumer, 'done')

-- name: inbox.give_back
-- For a claim of two rows that won only one.
delete from {schema}.inbox where hash = any (:hashes::uuid[])

-- name: inbox.revive
update {schema}.inbox set outcome = 'done', retained_from = now()
where hash = any (:hashes::uuid[]) and outcome = 'dead'
returning hash

-- name: inbox.mark
update {schema}.inbox set outcome = cast(:outcome::text as {schema}.outcome) where hash = any (:hashes::uuid[])

-- name: inbox.lock
select from {schema}.inbox where hash = any (:hashes::uuid[]) order by hash for update

-- name: inbox.rivals
select rival_hash from {schema}.message where id = any (:ids::bigint[]) and rival_hash is not null

-- name: inbox.renew
update {schema}.inbox set retained_from = now() where hash = any (:hashes::uuid[])

-- name: inbox.discard
-- The rows are kept for a whole retention from now, since the messages no longer spare them.
-- A key that only an edit gave to a message was never the producer's. Its row gets a digest that no payload
-- has, so that what the producer sends under that key is a conflict, and is not dropped as a duplicate.
update {schema}.inbox
set outcome = case when outcome = 'dead' and hash = any (:owned::uuid[]) then 'discarded' else outcome end,
    digest = case when outcome = 'dead' and hash = any (:takenByEdit::uuid[]) then 1 else digest end,
    content_digest = case when outcome = 'dead' and hash = any (:takenByEdit::uuid[]) then null else content_digest end,
    retained_from = now()
where hash = any (:hashes::uuid[]) and (outcome = 'dead' or hash = any (:rivals::uuid[]))

-- name: inbox.prune
-- A row that a message refers to starts a new retention, or every batch would meet it again.
-- A row waits for its steps, or another payload could take its key and be given their results.
with horizon as materialized (
  select expired_before, stale_before from {schema}.inbox_horizon(:consumer)
), expired as (
  select ctid,
         coalesce((select true from {schema}.message m where m.inbox_hash = i.hash limit 1),
                  (select true from {schema}.message m where m.origin_hash = i.hash),
                  (select true from {schema}.message m where m.rival_hash = i.hash limit 1)) as spared,
         (select true from {schema}.step s where s.inbox_hash = i.hash limit 1) as has_steps
  from {schema}.inbox i
  where consumer_id = :consumer and retained_from < (select expired_before from horizon)
  order by retained_from
  limit :batch
  for update skip locked
), kept as (
  update {schema}.inbox set retained_from = now()
  where ctid = any (array(select ctid from expired where spared))
), postponed as (
  update {schema}.inbox i
  set retained_from = greatest(retained_from, (select max(s.retained_from) from {schema}.step s where s.inbox_hash = i.hash))
  where ctid = any (array(select ctid from expired where spared is null and has_steps))
), deleted as (
  delete from {schema}.inbox
  where ctid = any (array(select ctid from expired where spared is null and has_steps is null))
), noted as (
  update {schema}.consumer set pruned_before = greatest(pruned_before, (select stale_before from horizon))
  where id = :consumer and exists (select from expired)
)
select count(*) from expired
