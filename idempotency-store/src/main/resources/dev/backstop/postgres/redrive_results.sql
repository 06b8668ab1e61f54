-- name: redrive_results.unprocessed
-- plan: page
-- A message's reason is that of this redrive only while it has not run again.
select i.message_id, i.state, i.because, i.origin, m.consumer_id, m.origin_hash, m.reason
from {schema}.redrive_item i
left join lateral (
  select consumer_id, origin_hash, reason from {schema}.message
  where id = i.message_id and state = (select 'dead') and redrives = i.redrives + 1
    and (select kind = 'redrive' from {schema}.redrive where id = :redrive) offset 0) m on true
where i.redrive_id = :redrive and i.state in ('failed', 'skipped') and i.message_id > :after
order by i.message_id
limit :limit

-- name: redrive_results.disproved
-- The failures of a canary that need a fix, each with the cause that it was planned under.
select coalesce(i.cause, m.cause) as cause, m.edited_payload is not null as edited,
       m.consumer_id, m.origin_hash, m.reason
from {schema}.redrive_item i
join {schema}.message m on m.id = i.message_id
where i.redrive_id = :redrive and i.place <= :fedThrough and i.state = 'failed' and m.needs_fix

-- name: redrive_results.withdrawal
-- plan: scan
select a.id, a.count, (select max(last_id) from {schema}.audit_batch where audit_id = a.id) as last_id
from {schema}.audit a
where a.consumer_id = :consumer and a.redrive_id = :redrive and a.action = 'withdraw-fix'

-- name: redrive_results.next_to_withdraw
-- plan: page
select m.id, m.key_hash, m.consumer_id
from {schema}.message m
where m.consumer_id = any (array[:consumer::integer]) and m.state = 'dead' and m.id > :after
  and not m.needs_fix and m.kind in ('unexpected', 'permanent', 'undecodable', 'crash')
  and case when m.edited_payload is null then m.cause = any (:marked::text[])
           else m.cause = any (:edited::text[])
                and exists (select from {schema}.redrive_item where redrive_id = :redrive and message_id = m.id offset 0) end
order by m.consumer_id, m.id
limit :limit

-- name: redrive_results.withdraw
-- Under the locks of their keys.
update {schema}.message set needs_fix = true
where id = any (:ids::bigint[]) and state = (select 'dead') and not needs_fix
returning id
