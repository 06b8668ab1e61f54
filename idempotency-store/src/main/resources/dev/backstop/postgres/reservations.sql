-- name: reservations.reserve
-- The arrays are sorted. The update changes nothing: it makes one statement wait for a rival and
-- give the row that stands. Where the inbox has a row, that decides, and nothing is reserved.
with wanted as (
  select * from unnest(:hashes::uuid[], :origins::uuid[], :digests::bigint[], :contentDigests::bigint[])
    as wanted (hash, origin_hash, digest, content_digest)
), settled as (
  select hash, digest, coalesce(content_digest, digest) as content_digest
  from {schema}.inbox_rows(:hashes::uuid[])
), reserved as (
  insert into {schema}.reservation as r (inbox_hash, consumer_id, origin_hash, digest, content_digest)
  select hash, :consumer, origin_hash, digest, content_digest from wanted
  where hash not in (select hash from settled)
  on conflict (inbox_hash) do update set digest = r.digest
  returning inbox_hash, origin_hash, digest, content_digest
)
select * from reserved
union all
select hash, null, digest, content_digest from settled

-- name: reservations.prune
-- One that is still needed is looked at again after as long as it has lasted. It is needed until the
-- inbox has the same payload: if a rival got there without a call, the calls are still its own.
with due as (
  select ctid,
         (select true from {schema}.inbox_rows(array[r.inbox_hash]) i
          where i.digest = r.digest or coalesce(i.content_digest, i.digest) = r.content_digest) is not null
         or made_at + :attempt * interval '1 millisecond' < now() - c.retention
            and (select true from {schema}.message m where m.origin_hash = r.origin_hash) is null as spent
  from {schema}.reservation r, (select retention from {schema}.consumer where id = :consumer) c
  where consumer_id = :consumer and check_at <= now()
  order by check_at
  limit :batch
  for update of r skip locked
), kept as (
  update {schema}.reservation
  set check_at = now() + least(now() - made_at + interval '1 second',
                               (select retention from {schema}.consumer where id = :consumer))
  where ctid = any (array(select ctid from due where not spent))
), deleted as (
  delete from {schema}.reservation where ctid = any (array(select ctid from due where spent))
)
select count(*) from due
