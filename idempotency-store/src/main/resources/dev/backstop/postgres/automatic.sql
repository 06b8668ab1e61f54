-- What autoRedrive selects. It takes no dead letter that has a risk or is capped.

-- name: automatic.untried
-- plan: scan
-- That a version has one try at each dead letter is what rules out a loop, however versions alternate.
with own as materialized (
  select id, state from {schema}.redrive
  where consumer_id = :consumer and automatic and kind = 'rehearsal' and version = :version::text and not superseded
)
select m.id
from {schema}.judged_message m
where m.consumer_id = :consumer and m.state = 'dead' and m.kind in ('unexpected', 'permanent', 'undecodable')
  and m.open_risks = '{}' and not m.capped and m.strikes = 0
  and {schema}.may_run(:sources::text[], m.consumer_id, m.origin, m.risks)
  and not exists (select from jsonb_array_elements(m.history) attempt
                  where attempt ->> 'version' = :version::text and attempt ->> 'kind' <> 'transient')
  and not exists (select from {schema}.redrive_item where redrive_id = any (array(select id from own)) and message_id = m.id)
  and (select {schema}.newest_version(:consumer) = :version::text
              and not exists (select from own where state = 'running')
              and not exists (select from {schema}.instance where consumer_id = :consumer and version is null))

-- name: automatic.passed
-- plan: scan
select m.id
from {schema}.redrive_item i join {schema}.judged_message m on m.id = i.message_id
where i.redrive_id = :redrive and i.state = 'processed'
  and m.state = 'dead' and m.redrives = i.redrives and m.verdict = 'safe' and not m.capped

-- name: automatic.retryable_causes
-- plan: scan
-- A dead letter is tried three times. One that a person gave up on has no attempt at the time of its death.
with causes as (
  select cause, min(failed_at) as oldest from {schema}.judged_message
  where consumer_id = :consumer and state = 'dead' and kind in ('transient', 'in-doubt') and verdict = 'safe' and not capped
    and redrives - redrives_before < 3 and (history -> -1 ->> 'failedAt')::timestamptz = failed_at
  group by cause
), tries as materialized (
  select id, cause, ended_at, state in ('canary', 'running') or in_flight <> '{}' as active,
         processed > 0 and failed = 0 as helped
  from {schema}.redrive where consumer_id = :consumer and automatic and cause in (select cause from causes)
)
select c.cause, extract(epoch from now() - oldest) as since_oldest, coalesce(last.id, 0) as last_id,
       extract(epoch from now() - last.ended_at) as since_last,
       (select count(*) from tries t
        where t.cause = c.cause and not t.helped and (t.ended_at > now() - interval '1 day' or t.id = last.id)
          and t.id > all (select id from tries where cause = c.cause and helped)) as fruitless
from causes c
left join lateral (select * from tries where cause = c.cause order by id desc limit 1) last on true
where last.active is not true

-- name: automatic.retryable
-- plan: scan
-- Nothing if another instance has been quicker. What a person has cancelled stays cancelled.
select id from {schema}.judged_message m
where state = 'dead' and kind in ('transient', 'in-doubt') and verdict = 'safe' and not capped
  and redrives - redrives_before < 3 and (history -> -1 ->> 'failedAt')::timestamptz = failed_at
  and consumer_id = :consumer and cause = :cause and failed_at <= now() - :failedBefore * interval '1 millisecond'
  and not exists (select from {schema}.redrive r
                  where r.consumer_id = :consumer and r.automatic and r.cause = :cause
                    and (r.id > :lastId or r.state = 'cancelled' and r.planned_at > m.failed_at))

-- name: automatic.in_key_order
-- plan: scan
-- Those of these dead letters that would pass no earlier one which is left out.
with wanted as (
  select id, key_hash from {schema}.message join unnest(:ids::bigint[]) as id using (id)
), left_out as (
  select key_hash, min(id) as first_id from {schema}.message m
  where consumer_id = :consumer and state = 'dead' and not overtaken
    and key_hash in (select key_hash from wanted) and not exists (select from wanted where id = m.id)
  group by key_hash
)
select id from wanted left join left_out using (key_hash) where first_id is null or id < first_id order by id

-- name: automatic.least_tried
-- plan: scan
-- The keys whose first dead letter has had the fewest redrives. Otherwise one that always fails would be
-- every probe and every canary.
with wanted as (
  select id, first_value(redrives) over (partition by key_hash order by id) as tries
  from {schema}.message join unnest(:ids::bigint[]) as id using (id)
)
select id from wanted where tries = (select min(tries) from wanted) order by id

-- name: automatic.mark
-- A rehearsal is carried by the instance that chose its dead letters, since others may read other queues.
update {schema}.redrive set automatic = true, cause = :cause, carrier = case when kind = 'rehearsal' then :instance::uuid end
where id = :redrive
