-- A change reads a batch of dead letters, locks their keys, and then selects again: one of them may
-- have been redriven meanwhile.
-- The top of keys.sql explains "state = (select 'dead')".

-- name: changes.find
select id, key_hash, consumer_id from {schema}.message where id = :id and state = (select 'dead')

-- name: changes.mark_fixed
update {schema}.message set needs_fix = false where id = any (:ids::bigint[])

-- name: changes.withdraw_fix
update {schema}.message set needs_fix = true where id = any (:ids::bigint[])

-- name: changes.approve
update {schema}.message set accepted_risks = array_append(accepted_risks, :risk::text)
where id = any (:ids::bigint[])

-- name: changes.lift_cap
update {schema}.message set redrives_before = redrives where id = any (:ids::bigint[])

-- name: changes.discard
delete from {schema}.message m where id = any (:ids::bigint[])
returning inbox_hash, rival_hash,
          edited_payload is not null and inbox_hash <> origin_hash
            and (select true from {schema}.inbox_rows(array[m.origin_hash])) as taken_by_edit

-- name: changes.lock_steps
select from {schema}.step
where inbox_hash = any (array(
  select inbox_hash from {schema}.message where id = :id
  union all
  select inbox_hash from {schema}.step
  where origin_hash = (select origin_hash from {schema}.message where id = :id)))
order by inbox_hash, name
for update

-- name: changes.lock_step
select s.inbox_hash, s.state, s.deadline, s.state = 'intent' and s.deadline > now() as under_way
from {schema}.step s
where s.name = :step and s.inbox_hash = (
  select j.inbox_hash from {schema}.message m cross join lateral (
    select * from {schema}.step where inbox_hash = m.inbox_hash
    union all
    select * from {schema}.step
    where origin_hash = m.origin_hash and inbox_hash is distinct from m.inbox_hash) j
  where m.id = :id and j.name = :step
  order by j.state = 'intent' desc
  limit 1)
for update

-- name: changes.step_happened
update {schema}.step set state = 'happened', result = :result, retained_from = now()
where inbox_hash = :inbox and name = :step

-- name: changes.step_did_not_happen
delete from {schema}.step where inbox_hash = :inbox and name = :step
