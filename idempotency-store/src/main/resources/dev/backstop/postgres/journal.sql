-- name: journal.intend
-- The update changes nothing. It makes one statement wait for a twin and give the row that stands.
insert into {schema}.step as s (inbox_hash, name, consumer_id, state, nonce, origin_hash, instance, deadline)
values (:inboxHash, :name, :consumer, 'intent', :nonce, :originHash, :instance,
        clock_timestamp() + :deadline * interval '1 millisecond')
on conflict (inbox_hash, name) do update set nonce = s.nonce
returning name, nonce, state = 'happened' as happened, result, instance,
          1000 * extract(epoch from deadline - clock_timestamp()) as until_deadline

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
select name, nonce, state = 'happened' as happened, result, instance,
       1000 * extract(epoch from deadline - clock_timestamp()) as until_deadline
from {schema}.step
where inbox_hash = :inboxHash
order by started_at

-- name: journal.prune
-- A row that a message refers to starts a new retention, or every batch would meet it again.
with expired as (
  select ctid,
         coalesce((select true from {schema}.message m where m.inbox_hash = s.inbox_hash limit 1),
                  (select true from {schema}.message m where m.origin_hash = s.origin_hash)) as spared
  from {schema}.step s
  where consumer_id = :consumer and retained_from < now() - :retention * interval '1 millisecond'
  order by retained_from
  limit :batch
  for update skip locked
), kept as (
  update {schema}.step set retained_from = now()
  where ctid = any (array(select ctid from expired where spared))
), deleted as (
  delete from {schema}.step
  where ctid = any (array(select ctid from expired where spared is null))
)
select count(*) from expired
