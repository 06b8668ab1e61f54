-- The statements that select dead letters by an operator's filter. Each has the same nine conditions,
-- and is planned for its arguments, which removes those that are not set.
--
-- They say "= any" where "=" would do: the column then counts in "order by", which picks its index.
-- With "=" the planner may walk all ids in the hope that the matches are spread evenly.

-- name: filtered.page
-- plan: page
-- Gives the dead letters that :action would change, or all if it is null. The order is always that
-- of the ids, spelled as the most selective index has it.
select m.id, m.key_hash, m.consumer_id
from {schema}.judged_message m
where m.state = 'dead'
  and (:consumer::integer is null or m.consumer_id = any (array[:consumer::integer]))
  and (:cause::text is null or m.cause = any (array[:cause::text]))
  and (:key::bytea is null
       or substring(m.key, 1, 64) = any (array[substring(:key::bytea, 1, 64)]) and m.key = :key::bytea)
  and (:kind::text is null or m.kind = :kind::text)
  and (:verdict::text is null or m.verdict = :verdict::text)
  and (:since::timestamptz is null or m.failed_at >= :since::timestamptz)
  and (:until::timestamptz is null or m.failed_at < :until::timestamptz)
  and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
  and case :action::text
        when 'mark-fixed' then m.needs_fix
        when 'withdraw-fix' then not m.needs_fix and m.kind in ('unexpected', 'permanent', 'undecodable', 'crash')
        when 'approve' then :risk::text = any (m.open_risks)
        when 'lift-cap' then m.capped
        else true end
  and m.id > :after
order by case when :index::text = 'key' then substring(m.key, 1, 64) end,
         case when :index::text = 'cause' then m.cause end,
         case when :index::text = 'consumer' then m.consumer_id end,
         m.id
limit :limit

-- name: filtered.groups
-- plan: scan
-- One pass, into as many rows as there are distinct judgements of each cause.
select g.*, c.name as consumer, e.kind, e.summary, e.reason, e.origin_hash
from (
  select m.consumer_id, m.cause, m.verdict, m.open_risks, m.needs_fix, count(*) as count,
         count(*) filter (where m.redrives > 0 and m.capped) as capped,
         min(m.failed_at) as first_seen, max(m.failed_at) as last_seen, max(m.id) as example_id
  from {schema}.judged_message m
  where m.state = 'dead'
    and (:consumer::integer is null or m.consumer_id = any (array[:consumer::integer]))
    and (:cause::text is null or m.cause = any (array[:cause::text]))
    and (:key::bytea is null
         or substring(m.key, 1, 64) = any (array[substring(:key::bytea, 1, 64)]) and m.key = :key::bytea)
    and (:kind::text is null or m.kind = :kind::text)
    and (:verdict::text is null or m.verdict = :verdict::text)
    and (:since::timestamptz is null or m.failed_at >= :since::timestamptz)
    and (:until::timestamptz is null or m.failed_at < :until::timestamptz)
    and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
  group by 1, 2, 3, 4, 5
) g
join {schema}.consumer c on c.id = g.consumer_id
join {schema}.message e on e.id = g.example_id

-- name: filtered.trend
-- plan: scan
select m.cause,
       least(floor((extract(epoch from m.failed_at) * 1000 - :start) / :bucket), :buckets - 1) as bucket,
       count(*) as count
from {schema}.judged_message m
where m.state = 'dead'
  and (:consumer::integer is null or m.consumer_id = any (array[:consumer::integer]))
  and (:cause::text is null or m.cause = any (array[:cause::text]))
  and (:key::bytea is null
       or substring(m.key, 1, 64) = any (array[substring(:key::bytea, 1, 64)]) and m.key = :key::bytea)
  and (:kind::text is null or m.kind = :kind::text)
  and (:verdict::text is null or m.verdict = :verdict::text)
  and (:since::timestamptz is null or m.failed_at >= :since::timestamptz)
  and (:until::timestamptz is null or m.failed_at < :until::timestamptz)
  and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
  and m.failed_at >= to_timestamp(:start / 1000.0)
group by 1, 2

-- name: filtered.consumers
-- plan: scan
select c.name from {schema}.consumer c
where exists (
  select from {schema}.judged_message m
  where m.state = 'dead'
    and (:consumer::integer is null or m.consumer_id = any (array[:consumer::integer]))
    and (:cause::text is null or m.cause = any (array[:cause::text]))
    and (:key::bytea is null
         or substring(m.key, 1, 64) = any (array[substring(:key::bytea, 1, 64)]) and m.key = :key::bytea)
    and (:kind::text is null or m.kind = :kind::text)
    and (:verdict::text is null or m.verdict = :verdict::text)
    and (:since::timestamptz is null or m.failed_at >= :since::timestamptz)
    and (:until::timestamptz is null or m.failed_at < :until::timestamptz)
    and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
    and m.consumer_id = c.id)
order by c.name

-- name: filtered.dry_run
-- plan: scan
-- Counts by the first obstacle of each dead letter, which is null if it has none.
select coalesce(m.open_risks[1], nullif(m.verdict, 'safe'), case when m.capped then 'capped' end,
                case when :unread::text[] <> '{}' and {schema}.source_of(m.origin) = any (:unread::text[])
                     and 'imported' <> all (m.risks) then 'unread' end) as obstacle,
       count(*) as count
from {schema}.judged_message m
where m.state = 'dead'
  and (:consumer::integer is null or m.consumer_id = any (array[:consumer::integer]))
  and (:cause::text is null or m.cause = any (array[:cause::text]))
  and (:key::bytea is null
       or substring(m.key, 1, 64) = any (array[substring(:key::bytea, 1, 64)]) and m.key = :key::bytea)
  and (:kind::text is null or m.kind = :kind::text)
  and (:verdict::text is null or m.verdict = :verdict::text)
  and (:since::timestamptz is null or m.failed_at >= :since::timestamptz)
  and (:until::timestamptz is null or m.failed_at < :until::timestamptz)
  and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
group by 1

-- name: filtered.plan_items
-- plan: scan
-- One statement, so that the counts shown and the set replayed come from one snapshot.
-- The oldest make the canary. After it, a key's messages go eight at a time: enough to share the
-- cost of its row, and too few for one bad key's turn to stop the redrive.
with judged as (
  select m.id, m.key_hash, m.redrives, m.cause,
         coalesce(m.open_risks[1], nullif(m.verdict, 'safe'), case when m.capped then 'capped' end,
                  case when :unread::text[] <> '{}' and {schema}.source_of(m.origin) = any (:unread::text[])
                       and 'imported' <> all (m.risks) then 'unread' end) as obstacle
  from {schema}.judged_message m
  where m.state = 'dead'
    and (:consumer::integer is null or m.consumer_id = any (array[:consumer::integer]))
    and (:cause::text is null or m.cause = any (array[:cause::text]))
    and (:key::bytea is null
         or substring(m.key, 1, 64) = any (array[substring(:key::bytea, 1, 64)]) and m.key = :key::bytea)
    and (:kind::text is null or m.kind = :kind::text)
    and (:verdict::text is null or m.verdict = :verdict::text)
    and (:since::timestamptz is null or m.failed_at >= :since::timestamptz)
    and (:until::timestamptz is null or m.failed_at < :until::timestamptz)
    and (:ids::bigint[] is null or m.id = any (:ids::bigint[]))
), selected as (
  select id, key_hash, redrives, cause, row_number() over (order by id) <= :canary as canary
  from judged where obstacle is null
  order by id
  limit :limit::bigint
), ranked as (
  select *, (row_number() over (partition by key_hash order by id) - 1) / 8 as turn from selected
), timed as (
  select *, case when canary then 0 else min(id) over (partition by key_hash, turn) end as turn_at
  from ranked
), items as (
  insert into {schema}.redrive_item (redrive_id, message_id, place, key_hash, redrives, cause)
  select :redrive, id, row_number() over (order by turn_at, id), key_hash, redrives, cause from timed
)
select obstacle, count(*) as count from judged group by 1
