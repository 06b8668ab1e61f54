-- Groups that update the same rows take turns, by advisory locks that end with their transactions.

-- name: turns.try_first
-- plan: any
select pg_try_advisory_xact_lock(:space, :lock)

-- name: turns.take
-- plan: any
-- The locks come sorted, and before any other lock of the transaction.
select current_setting('transaction_isolation') in ('repeatable read', 'serializable') as one_snapshot,
       pg_advisory_xact_lock(:space, lock)
from unnest(:locks::int[]) as lock
