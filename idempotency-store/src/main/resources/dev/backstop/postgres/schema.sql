-- name: schema.lock
-- plan: any
select pg_advisory_xact_lock(hashtextextended(:table::text, 0))

-- name: schema.encoding
-- plan: any
show server_encoding

-- name: schema.exists
-- plan: any
select exists (select from pg_namespace where nspname = :schema::text)

-- name: schema.create
-- plan: any
-- "if not exists" would need the right to create schemas even where there is one.
create schema {schema}

-- name: schema.has_migration_table
-- plan: any
select exists (select from pg_tables where schemaname = :schema::text and tablename = 'migration')

-- name: schema.create_migration_table
-- plan: any
create table if not exists {schema}.migration (
  version integer primary key, applied_at timestamptz not null default now())

-- name: schema.version
-- plan: any
select coalesce(max(version), 0) from {schema}.migration

-- name: schema.record_version
-- plan: any
insert into {schema}.migration (version) values (:version)
