-- The findings that were closed or taken over, other than by the run :newer.
SELECT closed.value AS id
FROM record AS c, json_each(c.json, '$.findings') AS closed
WHERE c.kind = 'closure' AND c.json ->> 'run' IS NOT :newer
UNION
SELECT own.value ->> 'repeats'
FROM record AS r, json_each(r.json, '$.findings') AS own
WHERE r.kind = 'run' AND r.id != :newer;
