-- name: pauses.read
-- plan: any
select paused_because, intake_paused_because, share_pauses ->> :version::text as share_pause,
       case when share_pauses -> :version::text is not null
            then {schema}.newest_version(id) <> :version::text end as superseded,
       intake_held_until > now() as held_for_reprocess,
       share_pauses - :version::text <> '{}' as pauses_other_versions
from {schema}.consumer where id = :consumer

-- name: pauses.set
-- plan: any
update {schema}.consumer
set paused_because = :whole, intake_paused_because = :intake,
    share_pauses = case when :resume then '{}' else share_pauses end
where id = :consumer

-- name: pauses.pause_version
-- plan: any
update {schema}.consumer set share_pauses = share_pauses || jsonb_build_object(:version::text, :reason::text)
where id = :consumer and share_pauses -> :version::text is null

-- name: pauses.end_for_departed_versions
-- plan: any
with departed as (
  select array_agg(paused) as versions
  from {schema}.consumer c, jsonb_object_keys(c.share_pauses) as paused
  where c.id = :consumer
    and not exists (select from {schema}.instance
                    where consumer_id = c.id and version = paused and ordering is not null)
)
update {schema}.consumer set share_pauses = share_pauses - departed.versions
from departed
where id = :consumer and share_pauses - departed.versions <> share_pauses
