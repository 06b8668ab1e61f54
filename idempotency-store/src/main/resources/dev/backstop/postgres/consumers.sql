-- name: consumers.lock_names
-- plan: any
-- Keeps a new consumer, or another rename, from taking a name meanwhile.
lock table {schema}.consumer in share row exclusive mode

-- name: consumers.rename
-- plan: any
update {schema}.consumer set former_names = former_names || name, name = :name where id = :consumer

-- name: consumers.renamed_from
-- plan: any
select name from {schema}.consumer where :name::text = any (former_names) and name <> :name::text

-- name: consumers.unfinished
-- plan: scan
select (select count(*) from {schema}.message where consumer_id = :consumer and state = 'parked') as parked,
       (select count(*) from {schema}.message where consumer_id = :consumer and state = 'dead') as dead,
       (select count(*) from {schema}.outbox where consumer_id = :consumer) as unsent,
       (select count(*) from {schema}.timer where consumer_id = :consumer) as timers

-- name: consumers.retire
-- plan: any
-- An instance that has been silent for long would keep its row for good, with nobody to forget it.
with forgotten as (delete from {schema}.instance where consumer_id = :consumer)
update {schema}.consumer
set retired_at = coalesce(retired_at, now()), pruned_before = greatest(pruned_before, now() - retention)
where id = :consumer

-- name: consumers.restore
-- plan: any
update {schema}.consumer set retired_at = null
where id = :consumer and retired_at is not null and outbox_token is null

-- name: consumers.retired_before
-- plan: any
select pruned_before from {schema}.consumer where id = :consumer and retired_at is not null

-- name: consumers.prune_retired_inbox
delete from {schema}.inbox
where hash in (select hash from {schema}.inbox
               where consumer_id = :consumer and retained_from < :before::timestamptz limit :batch)

-- name: consumers.prune_retired
-- What its instances would have pruned. No stored message refers to any of it.
with expiry as (
  select pruned_before as before from {schema}.consumer where id = :consumer and retired_at is not null
), steps as (
  delete from {schema}.step where ctid = any (array(
    select ctid from {schema}.step
    where consumer_id = :consumer and retained_from < (select before from expiry) limit :batch))
  returning 1
), edits as (
  delete from {schema}.applied_edit where consumer_id = :consumer and applied_at < (select before from expiry)
), reservations as (
  delete from {schema}.reservation where ctid = any (array(
    select ctid from {schema}.reservation
    where consumer_id = :consumer and made_at < (select before from expiry) limit :batch))
  returning 1
)
select (select count(*) from steps) + (select count(*) from reservations)
