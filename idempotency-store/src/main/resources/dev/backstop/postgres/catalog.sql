-- What the application has declared in the database. Only the first statement runs often.

-- name: catalog.version
-- plan: any
-- Changes with any function, rule or trigger of a user's, whose oids start at 16384.
select (select count(*) || ' ' || coalesce(sum(cast(cast(xmin as text) as bigint)), 0)
        from pg_proc where oid >= 16384)
       || ' ' ||
       (select count(*) || ' ' || coalesce(sum(cast(cast(xmin as text) as bigint)), 0)
        from pg_trigger where tgdeferrable or not tgisinternal)
       || ' ' ||
       (select count(*) || ' ' || coalesce(sum(cast(cast(xmin as text) as bigint)), 0)
        from pg_rewrite where oid >= 16384 and ev_type <> '1')

-- name: catalog.deferrable_constraints
-- plan: any
select format('%I.%I', n.nspname, c.conname),
       bool_or(c.condeferred), bool_or(c.condeferrable and not c.condeferred), bool_or(not c.condeferrable),
       bool_or(c.condeferred and c.contype = 't'), has_schema_privilege(n.oid, 'usage')
from pg_constraint c join pg_namespace n on n.oid = c.connamespace
where n.nspname !~ '^pg_'
group by n.oid, n.nspname, c.conname
having bool_or(c.condeferrable)
order by 1

-- name: catalog.functions
-- plan: any
-- A body in standard SQL is stored parsed. Extensions are trusted to clean up after themselves.
select lower(p.proname), case p.prosrc when '' then coalesce(pg_get_functiondef(p.oid), '') else p.prosrc end
from pg_proc p join pg_language l on l.oid = p.prolang
where p.oid >= 16384 and l.lanname not in ('c', 'internal')
  and not exists (
    select from pg_depend where classid = p.tableoid and objid = p.oid and deptype = 'e')
union all
-- Not the rules that define views: printing one waits for the locks of its tables, such as a refresh's.
select lower(c.relname), coalesce(pg_get_ruledef(r.oid), '')
from pg_rewrite r join pg_class c on c.oid = r.ev_class
where r.oid >= 16384 and r.ev_type <> '1'

-- name: catalog.triggers
-- plan: any
select lower(c.relname), lower(p.proname), t.tgdeferrable
from pg_trigger t join pg_class c on c.oid = t.tgrelid join pg_proc p on p.oid = t.tgfoid
where not t.tgisinternal

-- name: catalog.links
-- plan: any
-- What a statement can reach without naming it, and from which table or function. Null is from anywhere.
with owners (classid, objid, relid) as (
  select tableoid, oid, adrelid from pg_attrdef
  union all select tableoid, oid, conrelid from pg_constraint where conrelid <> 0
  union all select tableoid, oid, tgrelid from pg_trigger where not tgisinternal
  union all select tableoid, oid, ev_class from pg_rewrite where ev_type <> '1'
  union all select cast('pg_class' as regclass), indexrelid, indrelid from pg_index
  union all select tableoid, oid, oid from pg_class where relkind in ('r', 'p', 'm')
), tables (target, source) as (
  select inhrelid, inhparent from pg_inherits
  union
  select conrelid, confrelid from pg_constraint
  where contype = 'f' and (confdeltype in ('c', 'n', 'd') or confupdtype in ('c', 'n', 'd'))
  union
  select d.refobjid, r.ev_class
  from pg_rewrite r join pg_depend d on d.classid = r.tableoid and d.objid = r.oid
  where r.oid >= 16384 and d.refclassid = cast('pg_class' as regclass)
  union
  select tgrelid, null from pg_trigger where tgtype & 32 <> 0 -- on TRUNCATE
)
select lower(t.relname), lower(s.relname)
from tables join pg_class t on t.oid = target left join pg_class s on s.oid = source
where t.relkind not in ('i', 'I') and (source is null or s.oid is not null)
union
-- Such as a default's function, or a view's or an operator's. An immutable one waits for no lock.
select lower(p.proname), lower(coalesce(c.relname, caller.proname))
from pg_proc p
join pg_depend d on d.refclassid = p.tableoid and d.refobjid = p.oid
left join owners o on o.classid = d.classid and o.objid = d.objid
left join pg_class c on c.oid = o.relid
left join pg_proc caller on caller.tableoid = d.classid and caller.oid = d.objid
where p.oid >= 16384 and p.provolatile <> 'i'
