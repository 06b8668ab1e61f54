-- Brings Backstop's schema {schema} up to date from version {from}. Run it as the schema's owner.
begin;

-- Consumers that migrate take the same lock.
select pg_advisory_xact_lock(hashtextextended('{schema}.migration', 0));

{checks}do $$
begin
  if to_regnamespace('{schema}') is null then
    create schema {schema};
  end if;
end $$;

{table};

do $$
declare
  found_version integer := (select coalesce(max(version), 0) from {schema}.migration);
begin
  if found_version <> {from} then
    raise exception 'this script is for version {from}, but the schema is at %; print it again', found_version;
  end if;
end $$;

{steps}commit;
