-- The planner's settings for each "-- plan:" line; a statement without one is a lookup. They last
-- until the transaction ends or the next of them runs. Null restores a setting's default.

-- name: planning.lookup
-- Finds its rows through an index, by a plan that is made once. The tables swing between empty and
-- huge, and a plan cached while one was empty would scan it for as long as the connection lives.
select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
       set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
       set_config('enable_sort', null, true), set_config('enable_incremental_sort', null, true),
       set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)

-- name: planning.scan
-- Reads all rows that match. It is planned for its arguments, which drops the unset conditions.
select set_config('enable_seqscan', null, true), set_config('enable_bitmapscan', null, true),
       set_config('enable_hashjoin', null, true), set_config('enable_mergejoin', null, true),
       set_config('enable_sort', null, true), set_config('enable_incremental_sort', null, true),
       set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)

-- name: planning.page
-- Reads the first rows that match, in the order of an index. Statistics lag behind a flood of dead
-- letters, and the planner would sort them all meanwhile.
select set_config('enable_seqscan', null, true), set_config('enable_bitmapscan', null, true),
       set_config('enable_hashjoin', null, true), set_config('enable_mergejoin', null, true),
       set_config('enable_sort', 'off', true), set_config('enable_incremental_sort', 'off', true),
       set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)

-- name: planning.usual
-- For a handler's SQL.
select set_config('enable_seqscan', null, true), set_config('enable_bitmapscan', null, true),
       set_config('enable_hashjoin', null, true), set_config('enable_mergejoin', null, true),
       set_config('enable_sort', null, true), set_config('enable_incremental_sort', null, true),
       set_config('jit', null, true), set_config('plan_cache_mode', null, true)
