-- name: journal.intend
-- The message may have taken the step under another key function. The update changes nothing: it
-- makes one statement wait for a twin and give the row that stands.
with earlier as (
  select * from {schema}.step
  where origin_hash = :originHash and name = :name and inbox_hash <> :inboxHash
  limit 1
), standing as (
  insert into {schema}.step as s (inbox_hash, name, consumer_id, state, nonce, origin_hash, instance, deadline)
  select :inboxHash::uuid, :name::text, :consumer, 'intent', :nonce::uuid, :originHash::uuid, :instance::text,
         clock_timestamp() + :deadline * interval '1 millisecond'
  where not exists (select from earlier)
  on conflict (inbox_hash, name) do update set nonce = s.nonce
  returning *
)
select inbox_hash, name, nonce, state = 'happened' as happened, result, instance,
       1000 * extract(epoch from deadline - clock_timestamp()) as until_deadline
from (select * from earlier union all select * from standing) step

-- name: journal.record
-- Inserts if a person has resolved the step as not happened: they were wrong, and it must not run
-- again. A result that a person gave stands.
insert into {schema}.step as s (inbox_hash, name, consumer_id, state, nonce, instance, deadline, result)
values (:inboxHash, :name, :consumer, 'happened', :nonce, :instance, now(), :result)
on conflict (inbox_hash, name) do update
set state = 'happened', result = coalesce(s.result, excluded.result)
where s.nonce = excluded.nonce

-- name: journal.clear
delete from {schema}.step
where inbox_hash = :inboxHash and name = :name and nonce = :nonce and state = 'intent'

-- name: journal.abandon
update {schema}.step set deadline = least(deadline, now())
where inbox_hash = :inboxHash and name = :name and nonce = :nonce and state = 'intent'

-- name: journal.steps
select inbox_hash, name, nonce, state = 'happened' as happened, result, instance,
       1000 * extract(epoch from deadline - clock_timestamp()) as until_deadline
from {schema}.step
where inbox_hash = :inboxHash
order by started_at

-- name: journal.take_in_doubt
-- plan: any
-- Parked messages ask for themselves. The wait is a quarter of the time in doubt, from 2 seconds to an hour.
with due as (
  select s.inbox_hash, s.name, m.id
  from {schema}.step s
  cross join lateral (
    select id from {schema}.message where inbox_hash = s.inbox_hash and state = (select 'dead')
    union all
    select id from {schema}.message where origin_hash = s.origin_hash and state = (select 'dead')
    limit 1) m
  where s.state = 'intent' and s.consumer_id = :consumer and s.name = any (:names::text[])
    and greatest(s.deadline, s.look_up_at) < now()
  order by s.look_up_at nulls first
  limit :limit
  for update of s skip locked
)
update {schema}.step s
set look_up_at = now() + least(interval '1 hour', greatest(interval '2 seconds', (now() - deadline) / 4))
from due where s.inbox_hash = due.inbox_hash and s.name = due.name
returning due.id, s.inbox_hash, s.name, s.nonce

-- name: journal.record_looked_up
-- A person may have resolved it meanwhile, or erased its message.
update {schema}.step
set state = 'happened', retained_from = now(),
    result = case when exists (select from {schema}.message where id = :id) then :result::bytea end
where inbox_hash = :inboxHash and name = :name and nonce = :nonce and state = 'intent'

-- name: journal.prune
-- A row that a message refers to starts a new retention, or every batch would meet it again.
-- Any other is kept for a retention after its attempt must have ended, since a live message has no row.
with horizon as materialized (
  select now() - retention as at from {schema}.consumer where id = :consumer
), expired as (
  select ctid,
         coalesce((select true from {schema}.message m where m.inbox_hash = s.inbox_hash limit 1),
                  (select true from {schema}.message m where m.origin_hash = s.origin_hash)) as spared,
         greatest(started_at, deadline) + :attempt * interval '1 millisecond' >= (select at from horizon) as recent
  from {schema}.step s
  where consumer_id = :consumer and retained_from < (select at from horizon)
  order by retained_from
  limit :batch
  for update skip locked
), kept as (
  update {schema}.step set retained_from = now()
  where ctid = any (array(select ctid from expired where spared))
), postponed as (
  update {schema}.step set retained_from = greatest(started_at, deadline) + :attempt * interval '1 millisecond'
  where ctid = any (array(select ctid from expired where spared is null and recent))
), deleted as (
  delete from {schema}.step
  where ctid = any (array(select ctid from expired where spared is null and not recent))
)
select count(*) from expired
