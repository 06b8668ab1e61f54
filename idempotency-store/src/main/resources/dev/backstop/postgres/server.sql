-- How the server and the current transaction are set up.

-- name: server.default_isolation
-- plan: any
select current_setting('default_transaction_isolation')

-- name: server.handler_transaction
-- plan: any
select current_setting('backstop.began', true) is not distinct from 'on' as began,
       current_setting('transaction_isolation') in ('repeatable read', 'serializable') as one_snapshot
