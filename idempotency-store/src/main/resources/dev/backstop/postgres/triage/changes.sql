-- A change reads a batch of candidates, locks their keys, and then selects again: a candidate may
-- have been redriven meanwhile. "state < 'parked'" means dead: see ../keys.sql.

-- name: eligible
case cast(:action as text)
  when 'mark-fixed' then m.needs_fix
  when 'approve' then cast(:risk as text) = any (m.open_risks)
  when 'lift-cap' then m.capped
  else true end

-- name: candidates
select m.id, m.key_hash, m.consumer_id
from {schema}.judged_message m
where {filter} and {eligible} and m.id > :after
order by {order}
limit :limit

-- name: still-candidates
select m.id, m.key_hash, m.consumer_id
from (select * from {schema}.judged_message where id = any (:locked) offset 0) m
where {filter} and {eligible}

-- name: superseded
m.state = 'dead' and m.overtaken and 'overtaken' = any (m.open_risks) and 'in-doubt' <> all (m.open_risks)
and (select when_overtaken = 'discard' from {schema}.consumer where id = :consumer)

-- name: overtaken
select m.id, m.key_hash, m.consumer_id
from {schema}.judged_message m
where m.consumer_id = :consumer and {superseded}
order by m.id
limit :limit

-- name: still-overtaken
select m.id, m.key_hash, m.consumer_id
from (select * from {schema}.judged_message where id = any (:locked) offset 0) m
where {superseded}

-- name: find
select id, key_hash, consumer_id from {schema}.message where id = :id and state < 'parked'

-- name: mark-fixed
update {schema}.message set needs_fix = false where id = any (:ids)

-- name: approve
update {schema}.message set accepted_risks = array_append(accepted_risks, cast(:risk as text))
where id = any (:ids)

-- name: lift-cap
update {schema}.message set redrives_before = redrives where id = any (:ids)

-- name: edit
update {schema}.message
set edited_payload = :payload, needs_fix = false, accepted_risks = array_remove(accepted_risks, 'rule')
where id = :id

-- name: discard
-- The inbox rows are kept for a whole retention from now, since the messages no longer spare them.
with gone as (
  delete from {schema}.message where id = any (:ids) returning inbox_hash
), claims as (
  select hash from {schema}.inbox
  where hash = any (array(select inbox_hash from gone)) and outcome = 'dead'
  order by hash for update
)
update {schema}.inbox set outcome = 'discarded', retained_from = now()
where hash = any (array(select hash from claims))

-- name: erase-traces
with letters as (
  select origin_hash, inbox_hash from {schema}.message where id = any (:ids)
), results as (
  update {schema}.step set result = null
  where result is not null and ctid = any (array(
    select ctid from {schema}.step where inbox_hash = any (array(select inbox_hash from letters))
    union all
    select ctid from {schema}.step where origin_hash = any (array(select origin_hash from letters))))
), copies as (
  delete from {schema}.outbox where is_copy and inbox_hash = any (array(select inbox_hash from letters))
)
insert into {schema}.erased select origin_hash from letters on conflict do nothing

-- name: lock-step
select s.inbox_hash, s.state, s.deadline, s.state = 'intent' and s.deadline > now() as under_way
from {schema}.step s
where s.name = :step and s.inbox_hash = (
  select j.inbox_hash from {schema}.message m cross join lateral ({journal}) j
  where m.id = :id and j.name = :step
  order by j.state = 'intent' desc
  limit 1)
for update

-- name: step-happened
update {schema}.step set state = 'happened', result = :result, retained_from = now()
where inbox_hash = :inbox and name = :step

-- name: step-did-not-happen
delete from {schema}.step where inbox_hash = :inbox and name = :step

-- name: set-paused
update {schema}.consumer set paused_because = :reason where id = :consumer
