-- name: payloads.parts
-- A part ends with the message that takes it past :bytes. The sizes come from the rows' headers.
select array_agg(id order by id) as ids
from (
  select id, (sum(size) over (order by id) - size) / :bytes as part
  from (select id, coalesce(octet_length(edited_payload), 0) + coalesce(octet_length(payload), 0)
                     + coalesce(octet_length(readable_view), 0) as size
        from {schema}.message where id = any (:ids::bigint[])) sized
) parted
group by part
order by part

-- name: payloads.read
select id, consumer_id, origin_hash, substring(headers for 16) as headers, edited_payload is not null as edited,
       coalesce(edited_payload, payload) as payload, readable_view
from {schema}.message where id = any (:ids::bigint[])
order by id

-- name: payloads.read_with_originals
select id, consumer_id, origin_hash, substring(headers for 16) as headers, edited_payload is not null as edited,
       coalesce(edited_payload, payload) as payload, readable_view
from {schema}.message where id = any (:ids::bigint[])
union all
select id, consumer_id, origin_hash, substring(headers for 16), false, payload, null
from {schema}.message where id = any (:ids::bigint[]) and edited_payload is not null
