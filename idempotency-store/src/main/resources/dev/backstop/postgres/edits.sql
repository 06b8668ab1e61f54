-- name: edits.set_payload
-- The readable view was of the payload that this replaces.
update {schema}.message
set edited_payload = :payload, readable_view = null, needs_fix = false,
    accepted_risks = array_remove(accepted_risks, 'rule')
where id = :id

-- name: edits.origins
select id, consumer_id, origin_hash from {schema}.message where id = any (:ids::bigint[])

-- name: edits.record
insert into {schema}.edit (message_id, audit_id, origin, sha256_before, sha256_after)
select id, :audit, origin, :before, :after from {schema}.message where id = :id

-- name: edits.of_dead_letter
select * from {schema}.edit where message_id = :id order by audit_id desc

-- name: edits.refs
select id, key_hash, consumer_id from {schema}.message
where id = any (:ids::bigint[]) and state = (select 'dead')
order by id
