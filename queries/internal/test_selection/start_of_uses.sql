-- Where the search for the tests of some :uses starts: at the code that holds each. A node is a
-- symbol's id, or a file's id negated for that file's top level.
WITH use AS MATERIALIZED (
    SELECT value ->> 'user_id' AS user_id, value ->> 'file_id' AS file_id, value ->> 'kind' AS kind,
           value ->> 'certainty' = 'possible' AS is_doubtful
    FROM json_each(:uses)
    WHERE value ->> 'kind' != 'declaration'
)
SELECT coalesce(user_id, -file_id) AS node, is_doubtful FROM use WHERE user_id IS NOT NULL
UNION
SELECT -file_id, is_doubtful OR kind NOT IN ('call', 'uses') FROM use WHERE user_id IS NULL

-- What a file imports may reach any of its symbols, through values that loom cannot follow.
UNION
SELECT symbol.id, 1
FROM use
CROSS JOIN symbol ON symbol.file_id = use.file_id
WHERE use.kind = 'import';
