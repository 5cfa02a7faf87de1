-- The files whose ids are in a JSON array, and all that import one of them, however indirectly.
WITH RECURSIVE reached(id) AS (
    SELECT value FROM json_each(?)
    UNION
    SELECT i.file_id FROM reached JOIN import AS i ON i.target_id = reached.id
)
SELECT f.path FROM reached JOIN file AS f ON f.id = reached.id;
