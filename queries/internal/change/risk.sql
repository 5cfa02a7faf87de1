-- The drivers of a :change's risk. The commits in :later are no part of its past.
--
-- A driver gives half of its weight at its `half` value, and nears all of it above that.
-- The score is the sum, up to 100.
WITH
weight (name, weight, half, meaning) AS (VALUES
    ('size',       40,  60, 'lines of code added'),
    ('rewrite',     1, 100, 'lines of code removed'),
    ('branches',   15,  10, 'conditions and loops added'),
    ('spread',     10,   4, 'further files of code'),
    ('folders',     1,   4, 'further folders'),
    ('symbols',     1,  10, 'existing symbols edited'),
    ('fan-in',     10,  30, 'callers of what changed'),
    ('past fixes', 10,   5, 'earlier fixes to these files'),
    ('churn',       1,  50, 'earlier commits to these files'),
    ('tested',      1,  50, 'lines of tests added'),
    ('other',       1,  50, 'lines of other files added'),
    ('no tests',    5,  30, 'lines of code added with no change to any test'),
    ('unknown',     5,   2, 'files of unknown size')
),
changed AS MATERIALIZED (
    SELECT value ->> 'path' AS path, value ->> 'old_path' AS old_path, value ->> 'folder' AS folder, value ->> 'role' AS role,
           value ->> 'added_statements' AS added, value ->> 'removed_statements' AS removed
    FROM json_each(:change, '$.files')
),
code AS MATERIALIZED (SELECT * FROM changed WHERE role = 'code' AND added + removed > 0),
edited AS MATERIALIZED (
    SELECT value ->> 'path' AS path, value ->> 'name' AS name, value ->> 'kind' AS kind, value ->> 'change' AS change, value ->> 'branches_added' AS branches
    FROM json_each(:change, '$.symbols')
    WHERE value ->> 'path' IN (SELECT path FROM code) AND value ->> 'name' NOT GLOB 'tests.*'
),
past AS MATERIALIZED (
    SELECT DISTINCT c.id, c.is_fix
    FROM telling_change AS c
    WHERE c.path IN (SELECT path FROM code UNION SELECT old_path FROM code) AND c.hash NOT IN (SELECT value FROM json_each(:later))
),
measure (name, value) AS (
    SELECT 'size', total(added) FROM code
    UNION ALL SELECT 'rewrite', total(removed) FROM code
    UNION ALL SELECT 'branches', total(branches) FROM edited
    UNION ALL SELECT 'spread', count(*) - 1 FROM code
    UNION ALL SELECT 'folders', count(DISTINCT folder) - 1 FROM code
    UNION ALL SELECT 'symbols', count(*) FROM edited WHERE change IN ('modified', 'signature')
    UNION ALL SELECT 'fan-in', count(DISTINCT coalesce(u.dependent_id, -u.file_id))
        FROM edited
        CROSS JOIN symbols AS s ON s.path = edited.path AND s.qualified_name = edited.name
        CROSS JOIN resolved_use AS u ON u.symbol_id = s.id
        WHERE edited.change != 'added' AND u.kind = 'call'
    UNION ALL SELECT 'past fixes', total(is_fix) FROM past
    UNION ALL SELECT 'churn', count(*) FROM past
    UNION ALL SELECT 'tested', total(added) FROM changed WHERE role = 'test'
    UNION ALL SELECT 'other', total(added) FROM changed WHERE role = 'other'
    UNION ALL SELECT 'no tests', total(added) FROM code
        WHERE NOT EXISTS (SELECT 1 FROM changed WHERE role = 'test')
          AND NOT EXISTS (SELECT 1 FROM json_each(:change, '$.symbols') WHERE value ->> 'name' GLOB 'tests.*')
    UNION ALL SELECT 'unknown', count(*) FROM changed WHERE added IS NULL
)
SELECT name, CAST(value AS INTEGER) AS value, round(1.0 * weight * value / (value + half), 1) AS points, meaning
FROM measure JOIN weight USING (name)
WHERE value > 0
ORDER BY points DESC, name;
