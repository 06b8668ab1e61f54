-- name: encryption.key_check
-- plan: any
select name, key_check from {schema}.consumer where id = :consumer

-- name: encryption.instance_without_cipher
-- plan: any
-- After an outage every instance looks silent, so until one with a cipher has been steady for 15
-- seconds, all count that were alive when it started.
select name from {schema}.instance
where consumer_id = :consumer and key_id is null
  and seen_at + interval '15 seconds' > (
    select case when min(steady_since) < now() - interval '15 seconds' then now()
                else coalesce(min(started_at), now()) end
    from {schema}.instance
    where consumer_id = :consumer and key_id is not null and seen_at > now() - interval '5 seconds')
order by name
limit 1

-- name: encryption.begin
-- plan: any
update {schema}.consumer set key_check = coalesce(key_check, :keyCheck) where id = :consumer
returning key_check

-- name: encryption.set_key_check
-- plan: any
update {schema}.consumer set key_check = :keyCheck where id = :consumer

-- name: encryption.live_instances
-- plan: any
select name, key_id from {schema}.instance
where consumer_id = :consumer and seen_at > now() - interval '15 seconds'
order by name
