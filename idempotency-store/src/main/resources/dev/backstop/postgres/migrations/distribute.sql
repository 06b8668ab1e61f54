-- Spreads the inbox over the workers of a Citus cluster. Running it again changes nothing.

-- A process that opened the store before this would not commit in two phases, so it may claim nothing.
create or replace function {schema}.retention_start() returns timestamptz
language plpgsql stable
as $$
begin
  if current_setting('backstop.distributed', true) is distinct from 'on' then
    raise exception 'the inbox has been distributed since this process started; restart it';
  end if;
  return now();
end $$;

-- Asks each shard for its own hashes only. In one statement, every shard would search its index for all of them.
create or replace function {schema}.inbox_rows(hashes uuid[])
returns table (hash uuid, digest bigint, content_digest bigint, outcome {schema}.outcome, retained_from timestamptz)
language plpgsql stable
set plan_cache_mode = force_custom_plan
as $$
declare
  of_shard uuid[];
begin
  for of_shard in
    select array_agg(wanted) from unnest(hashes) as wanted where wanted is not null
    group by get_shard_id_for_distribution_column('{schema}.inbox', wanted)
  loop
    return query select i.hash, i.digest, i.content_digest, i.outcome, i.retained_from
                 from {schema}.inbox i where i.hash = any (of_shard);
  end loop;
end $$;

-- The number of the node that runs it, and then the transactions that wait there for their second phase.
create or replace function {schema}.prepared_here() returns text[]
language plpgsql
as $$
begin
  return (select groupid::text from pg_dist_local_group)
    || array(select gid from pg_prepared_xacts where database = current_database() and starts_with(gid, 'citus_'));
end $$;

-- Those transactions on one node. A query that names a row of the inbox runs where that row would be, over a
-- connection that is open already. Only a node without a shard of the inbox needs a new one.
create or replace function {schema}.prepared_on(node pg_dist_node) returns text[]
language plpgsql
set plan_cache_mode = force_custom_plan
as $$
declare
  shards constant bigint[] := array(
    select shardid from pg_dist_shard join pg_dist_placement using (shardid)
    where logicalrelid = '{schema}.inbox'::regclass and groupid = node.groupid);
  there uuid;
  answer text[];
  reply record;
begin
  if node.groupid = 0 then
    return ({schema}.prepared_here())[2:];
  end if;
  for n in 1 .. case shards when '{}' then 0 else 10000 end loop
    there := md5(n::text);
    if get_shard_id_for_distribution_column('{schema}.inbox', there) = any (shards) then
      select {schema}.prepared_here() into answer from (select count(*) from {schema}.inbox where hash = there) one;
      exit;
    end if;
  end loop;
  -- Or the shard has just moved.
  if answer[1] is distinct from node.groupid::text then
    select * into reply from master_run_on_worker(
      array[node.nodename], array[node.nodeport], array['select {schema}.prepared_here()'], false);
    if not reply.success then
      raise exception 'Citus worker %:% does not answer: %', node.nodename, node.nodeport, reply.result;
    end if;
    answer := reply.result;
  end if;
  return answer[2:];
end $$;

-- Waits until every transaction that is between its two phases now has ended on all nodes. Null if they have.
-- After 2 seconds it gives the node on which one has not.
create or replace function {schema}.unresolved_commit() returns text
language plpgsql
as $$
declare
  deadline constant timestamptz := clock_timestamp() + interval '2 seconds';
  node pg_dist_node;
  awaited text[];
  pause double precision;
begin
  for node in
    select * from pg_dist_node
    where isactive and noderole = 'primary' and groupid in (select groupid from pg_dist_placement)
  loop
    awaited := {schema}.prepared_on(node);
    pause := 0.001;
    while awaited <> '{}' loop
      if clock_timestamp() > deadline then
        return node.nodename || ':' || node.nodeport;
      end if;
      perform pg_sleep(pause);
      pause := least(2 * pause, 0.1);
      awaited := array(select unnest(awaited) intersect select unnest({schema}.prepared_on(node)));
    end loop;
  end loop;
  return null;
end $$;

alter table {schema}.inbox alter retained_from set default {schema}.retention_start();

do $$
begin
  if not exists (select from pg_dist_partition where logicalrelid = '{schema}.inbox'::regclass) then
    set local citus.shard_replication_factor = 1;
    -- Apart from the application's tables, so that moving a shard of theirs does not block the inbox.
    perform create_distributed_table('{schema}.inbox', 'hash', colocate_with => 'none');
  end if;
  -- The coordinator would keep its old copy of the rows, unread.
  if pg_relation_size('{schema}.inbox') > 0 then
    perform truncate_local_data_after_distributing_table('{schema}.inbox');
  end if;
end $$;
