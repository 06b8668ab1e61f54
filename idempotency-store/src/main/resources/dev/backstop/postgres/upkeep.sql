-- name: upkeep.parked
-- plan: scan
select count(*) as parked,
       1000 * extract(epoch from now() - min(stored_at)) as oldest,
       (select count(*) from {schema}.key where consumer_id = :consumer and due_at is not null)
       + case when (select ordering = 'key-blocking' from {schema}.consumer where id = :consumer)
              then (select count(*) from {schema}.key where consumer_id = :consumer and due_at is null)
              else (select count(*) from {schema}.key
                    where consumer_id = :consumer and due_at is null and held_by is not null)
         end as held_keys
from {schema}.message where consumer_id = :consumer and state = 'parked'

-- name: upkeep.dead_letters
-- plan: scan
select verdict, count(*) as dead_letters, 1000 * extract(epoch from now() - min(failed_at)) as oldest
from {schema}.judged_message where consumer_id = :consumer and state = 'dead'
group by verdict

-- name: upkeep.terminate_stopped
-- plan: any
-- Each transaction states its own limit in its name. One that waits for a synchronous standby is
-- spared: ending it would show its commit before the standby has it.
select case when age > cast(substring(application_name from '\d+') as bigint) + :margin
            then pg_terminate_backend(pid) else false end as terminated
from (select pid, application_name, 1000 * extract(epoch from clock_timestamp() - xact_start) as age
      from pg_stat_activity
      where datname = current_database() and application_name ~ '^backstop limit=\d{1,15}ms$'
        and wait_event is distinct from 'SyncRep' and pg_has_role(usesysid, 'usage')
        and pid <> pg_backend_pid()) transactions
where age > :olderThan
