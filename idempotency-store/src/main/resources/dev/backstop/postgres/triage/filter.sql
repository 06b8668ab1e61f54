-- A statement that mentions {filter} reads judged_message as m. Each is planned for its arguments,
-- which removes the conditions that are not set.

-- name: filter
-- `= any` where `=` would do: the column then counts in `order by`, which picks its index. With
-- `=` the planner may walk all ids in the hope that the matches are spread evenly.
m.state = 'dead'
and (cast(:consumer as integer) is null or m.consumer_id = any (array[cast(:consumer as integer)]))
and (cast(:cause as text) is null or m.cause = any (array[cast(:cause as text)]))
and (cast(:key as bytea) is null
     or substring(m.key, 1, 64) = any (array[substring(cast(:key as bytea), 1, 64)])
        and m.key = cast(:key as bytea))
and (cast(:kind as text) is null or m.kind = cast(:kind as text))
and (cast(:verdict as text) is null or m.verdict = cast(:verdict as text))
and (cast(:since as timestamptz) is null or m.failed_at >= cast(:since as timestamptz))
and (cast(:until as timestamptz) is null or m.failed_at < cast(:until as timestamptz))
and (cast(:ids as bigint[]) is null or m.id = any (cast(:ids as bigint[])))

-- name: plan-for-arguments
-- Sorting is off for a page: statistics lag behind a flood of dead letters, and the planner would
-- sort them all meanwhile.
select set_config('plan_cache_mode', 'force_custom_plan', true) as plans,
       set_config('jit', 'off', true) as jit,
       set_config('enable_sort', :sort, true) as sort,
       set_config('enable_incremental_sort', :sort, true) as incremental_sort

-- name: now
select now()

-- name: consumers
select id, name, ordering from {schema}.consumer order by name
