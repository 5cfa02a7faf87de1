-- Where the search for the tests of a :change starts. :paths are the files that changed outside any
-- symbol, and :blocks are the tests and suites that changed. A node is a symbol's id, or a file's
-- id negated for that file's top level.
WITH
changed AS MATERIALIZED (
    SELECT value ->> 'path' AS path, value ->> 'name' AS name, value ->> 'change' AS change,
           value ->> 'broken_name' AS broken_name
    FROM json_each(:change, '$.symbols')
),
-- Symbols of one name in one project have the same possible callers, so one stands for them all.
broken AS MATERIALIZED (
    SELECT c.broken_name, min(f.id) AS file_id
    FROM changed AS c
    LEFT JOIN file AS f ON f.path = c.path
    LEFT JOIN file_project AS p ON p.file_id = f.id
    GROUP BY c.broken_name, p.project
),
changed_top_level AS (
    SELECT f.id FROM json_each(:paths) AS p CROSS JOIN file AS f ON f.path = p.value
)
SELECT s.id AS node, 0 AS is_doubtful
FROM changed AS c
CROSS JOIN symbols AS s ON s.path = c.path AND s.qualified_name = c.name

UNION
SELECT s.id, 0
FROM file AS f
CROSS JOIN symbol AS s ON s.file_id = f.id
WHERE f.path IN (SELECT value ->> 'path' FROM json_each(:blocks)) AND s.kind IN ('test', 'suite')
  AND (f.path, s.qualified_name) IN (
      SELECT value ->> 'path', value ->> 'full_title' FROM json_each(:blocks)
  )

-- A call that no longer resolves may have led to a symbol that the change broke.
UNION
SELECT coalesce(e.source_id, -e.file_id), 1
FROM broken AS b
CROSS JOIN edge AS e ON e.name = b.broken_name AND e.unknown = 1
WHERE NOT EXISTS (SELECT 1 FROM separate_files WHERE file_id = b.file_id AND other_id = e.file_id)

-- A removed method may have been called implicitly, wherever its class is used.
UNION
SELECT s.id, 1
FROM changed AS c
CROSS JOIN symbols AS s ON s.path = c.path
WHERE c.change = 'removed'
  AND s.qualified_name = substr(c.name, 1, length(c.name) - length(c.broken_name) - 1)

-- A change at a file's top level, such as to an import, may affect any symbol in that file.
UNION
SELECT -id, 0 FROM changed_top_level
UNION
SELECT s.id, 1 FROM changed_top_level AS f CROSS JOIN symbol AS s ON s.file_id = f.id

-- It certainly affects a name that stands for the whole file, such as a template's.
UNION
SELECT n.id, 0
FROM changed_top_level AS f
CROSS JOIN symbol AS s ON s.file_id = f.id
CROSS JOIN whole_file_name AS n ON n.id = s.id;
