-- The run with an :id, or else those of a :branch, oldest first.
SELECT json FROM record
WHERE kind = 'run' AND iif(:id IS NULL, json ->> 'branch' = :branch, id = :id)
ORDER BY json ->> 'at', seq;
