-- Refuses a store that must not be distributed. The schema may be at any version, or missing.
do $$
declare
  found_text text;
  schema_name constant text := btrim('{schema}', '"');
begin
  select extversion into found_text from pg_extension where extname = 'citus';
  if found_text is null then
    raise exception 'Database % does not have the extension citus. Connect to the coordinator of a Citus cluster',
      current_database();
  elsif split_part(found_text, '.', 1)::integer < 13 then
    raise exception 'This is Citus %, but Backstop needs 13 or later. Upgrade the extension', found_text;
  end if;
  if (select groupid <> 0 from pg_dist_local_group) then
    raise exception 'This server is a worker of its Citus cluster. Connect to the coordinator';
  elsif not exists (select from pg_dist_node where isactive and shouldhaveshards and noderole = 'primary') then
    raise exception 'Database % has no Citus workers. Add them with citus_add_node', current_database();
  end if;
  if current_setting('citus.recover_2pc_interval') in ('-1', '0') then
    raise exception 'citus.recover_2pc_interval is off, so a commit that a crash interrupts would never finish. Set it to 2s';
  end if;
  found_text := ({misplaced});
  if found_text is not null then
    raise exception 'Only the inbox may be distributed, by its hash and in one copy, but %. Undo that with undistribute_table',
      found_text;
  end if;
  if to_regclass('{schema}.instance') is null
      or to_regprocedure('{schema}.unresolved_commit()') is not null
         and exists (select from pg_dist_partition where logicalrelid = to_regclass('{schema}.inbox')) then
    return;
  end if;

  lock table {schema}.instance in exclusive mode;
  -- Schema 1 has no column "version", and its instances leave it null. One that is silent may only be frozen.
  select string_agg(name, ', ' order by name) into found_text from {schema}.instance i
  where to_jsonb(i) ->> 'version' is null and seen_at > clock_timestamp() - interval '1 hour';
  if found_text is not null then
    raise exception 'Backstop 0.1.0 cannot commit on a distributed inbox, and may still be running as %. Stop it. If it was killed, wait for an hour or delete its row from %.instance',
      found_text, schema_name;
  end if;
  select string_agg(name, ', ' order by name) into found_text from {schema}.instance
  where seen_at > clock_timestamp() - interval '15 seconds';
  if found_text is not null then
    raise exception 'The inbox cannot be distributed while these instances use the store: %. Stop them first', found_text;
  end if;
end $$;
