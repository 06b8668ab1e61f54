-- What only a store on Citus runs. migrations/distribute.sql has the functions.
-- A statement named citus.X takes the place of X, if there is one.

-- name: citus.is_installed
-- plan: any
select exists (select from pg_extension where extname = 'citus')

-- name: citus.state
-- plan: any
-- citus_is_coordinator() would say no on a server that is in no cluster yet.
select (select groupid = 0 from pg_dist_local_group) as is_coordinator,
       exists (select from pg_dist_partition where logicalrelid = to_regclass('{schema}.inbox')) as has_shards,
       to_regprocedure('{schema}.unresolved_commit()') is not null as has_functions,
       exists (select from pg_dist_partition where partmethod = 'h') as any_distributed

-- name: citus.misplaced
-- plan: any
-- Those of Backstop's tables that Citus holds in a way that would break a guarantee. Null if there is none.
select string_agg(format('%s.%s is %s', nspname, relname, what), ', ' order by relname)
from (
  select nspname, relname,
         case when partmethod = 'n' and repmodel = 't' then 'a reference table'
              when partmethod = 'n' and colocationid = 0 then 'a local table that Citus manages'
              when partmethod = 'n' then 'in a single shard'
              when relname <> 'inbox' then 'distributed'
              when partmethod <> 'h' or column_to_column_name(logicalrelid, partkey) <> 'hash'
                then 'distributed, but not by its hash'
              when repmodel <> 's' then 'distributed with several copies of each shard' end as what
  from pg_dist_partition join pg_class c on c.oid = logicalrelid join pg_namespace n on n.oid = relnamespace
  where n.oid = to_regnamespace('{schema}') and relname = any (:tables::name[])
) held
where what is not null

-- name: citus.require_two_phases
-- plan: any
-- Citus commits a transaction that has changed one worker in one phase, before the coordinator's own tables, and a
-- crash in between would keep half of it. After an "insert ... select" it always takes two, even for no rows.
insert into {schema}.inbox (hash, digest, consumer_id, outcome, retained_from)
select hash, 0, 0, 'done', now() from unnest('{}'::uuid[]) as hash

-- name: citus.unresolved_commit
-- plan: any
select {schema}.unresolved_commit()

-- name: citus.is_moving_shards
-- plan: any
-- Citus blocks the writes to a shard by this lock, which is on its metadata.
select exists (select from pg_locks
               where locktype = 'advisory' and objsubid = 4 and mode = 'ExclusiveLock'
                 and database = (select oid from pg_database where datname = current_database()))

-- name: citus.plan_for_shards
-- For every statement that names a distributed inbox, whatever its "-- plan:" line says. Citus chooses shards by
-- a statement's arguments. By default it would open a connection for each shard, and let only one transaction at
-- a time change several of them; lock timeouts end the deadlocks that this would prevent.
-- CitusCluster needs the warnings, and distribute.sql explains backstop.distributed.
select set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true),
       set_config('citus.max_adaptive_executor_pool_size', '1', true),
       set_config('citus.enable_deadlock_prevention', 'off', true),
       set_config('backstop.distributed', 'on', true),
       case current_setting('client_min_messages') when 'error' then set_config('client_min_messages', 'warning', true) end

-- name: citus.planning.usual
select set_config(name, null, true)
from unnest(array['enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin', 'enable_sort',
                  'enable_incremental_sort', 'jit', 'plan_cache_mode', 'citus.max_adaptive_executor_pool_size',
                  'citus.enable_deadlock_prevention']) as name

-- name: citus.inbox.claim
with won as (
  insert into {schema}.inbox (hash, digest, content_digest, consumer_id, outcome, retained_from)
  select hash, digest, nullif(content_digest, digest), :consumer,
         case when dead then 'dead'::{schema}.outcome else 'done' end, now()
  from unnest(:hashes::uuid[], :digests::bigint[], :contentDigests::bigint[], :dead::boolean[])
    as claim (hash, digest, content_digest, dead)
  on conflict do nothing
  returning hash
)
select unnest(:hashes::uuid[]) except select hash from won

-- name: citus.inbox.lock
-- plan: any
-- Citus cannot lock the rows of several shards in order. A lock timeout ends the deadlocks instead.
select

-- name: citus.horizon
select expired_before, stale_before from {schema}.inbox_horizon(:consumer)

-- name: citus.note_pruned
-- plan: any
update {schema}.consumer set pruned_before = greatest(pruned_before, :staleBefore::timestamptz) where id = :consumer

-- name: citus.try_to_prune
-- plan: any
-- Citus cannot skip the locked rows of several shards, so instances take turns.
select pg_try_advisory_xact_lock(hashtext('backstop prunes {schema}'), :consumer)

-- name: citus.oldest
select retained_from as oldest from {schema}.inbox
where consumer_id = :consumer and retained_from < :before::timestamptz
order by retained_from
limit 1

-- name: citus.expired
select hash, retained_from from {schema}.inbox
where consumer_id = :consumer and retained_from < :before::timestamptz
order by retained_from
limit :batch

-- name: citus.sort_expired
-- The rules are those of inbox.prune. Each array is for one shard, or every shard would search for every hash.
select array_agg(hash)::text as hashes, retain_from
from (
  select hash,
         case when coalesce((select true from {schema}.message m where m.inbox_hash = i.hash limit 1),
                            (select true from {schema}.message m where m.origin_hash = i.hash),
                            (select true from {schema}.message m where m.rival_hash = i.hash limit 1)) then now()
              else (select max(s.retained_from) from {schema}.step s where s.inbox_hash = i.hash) end as retain_from
  from unnest(:hashes::uuid[]) as i (hash)
) expired
group by get_shard_id_for_distribution_column('{schema}.inbox', hash), retain_from

-- name: citus.keep_expired
update {schema}.inbox set retained_from = :retainFrom::timestamptz
where hash = any (:hashes::uuid[]) and retained_from < :retainFrom::timestamptz

-- name: citus.delete_expired
-- The rows were not locked, so one may have started a new retention since it was read.
delete from {schema}.inbox where hash = any (:hashes::uuid[]) and retained_from < :before::timestamptz
