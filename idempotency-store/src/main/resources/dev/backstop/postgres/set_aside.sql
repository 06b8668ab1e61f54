-- name: set_aside.list
-- plan: scan
select o.id, c.name as consumer, o.destination, o.key, coalesce(octet_length(o.payload), 0) as size,
       o.set_aside_at, o.reason, o.consumer_id
from {schema}.outbox o
join {schema}.consumer c on c.id = o.consumer_id
where o.set_aside_at is not null and o.id > :after
  and (:consumer::integer is null or o.consumer_id = :consumer::integer)
order by o.id
limit :limit

-- name: set_aside.retry
update {schema}.outbox set set_aside_at = null, retry_at = null
where id = :id and set_aside_at is not null
returning consumer_id, destination

-- name: set_aside.drop
delete from {schema}.outbox where id = :id and set_aside_at is not null
returning consumer_id, destination
