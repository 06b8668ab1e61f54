-- name: fingerprints.of_messages
-- Covers the message's last death, its steps, and all that people can change. It leaves out what
-- live traffic changes, or no dead letter of a busy key could be dealt with.
select m.id, hashtextextended(row(
         m.id, m.state, extract(epoch from m.failed_at), m.needs_fix, m.accepted_risks,
         m.redrives_before, sha256(m.edited_payload),
         array(select row(s.name, s.nonce, s.state, sha256(s.result))::text
               from (select * from {schema}.step where inbox_hash = m.inbox_hash
                     union all
                     select * from {schema}.step
                     where origin_hash = m.origin_hash and inbox_hash is distinct from m.inbox_hash) s
               order by s.name, s.nonce))::text, 0) as hash
from {schema}.message m
where m.id = any (:ids::bigint[])

-- name: fingerprints.of_pause
-- plan: any
select to_hex(hashtextextended(row(paused_because, intake_paused_because, share_pauses)::text, 0))
from {schema}.consumer where id = :consumer

-- name: fingerprints.lock_pause
-- plan: any
select from {schema}.consumer where id = :consumer for no key update
