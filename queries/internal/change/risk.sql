-- The drivers of a :change's risk. The commits in :later are not part of its past. The other
-- parameters are counts of what the change does to the application's surface.
--
-- A driver gives half of its weight at its `half` value, and nears all of it above that.
-- The score is the sum, up to 100. docs/benchmarks.md says where the weights come from.
WITH
weight (name, weight, half, meaning) AS (VALUES
    ('size',       40, 60, 'lines added, without comments, imports and documents'),
    ('kinds',      20,  1, 'further types of file, such as configuration beside code'),
    ('authors',    10,  5, 'earlier authors of this code'),
    ('spread',      6,  3, 'further folders'),
    ('past fixes',  6,  4, 'earlier fixes to this code'),
    ('branches',    5,  8, 'conditions and loops added'),
    ('no tests',    5, 30, 'lines of code added, with no change to a test'),
    ('rewrite',     4, 20, 'lines of code removed'),
    ('fan-in',      4, 30, 'callers of what changed'),
    ('unknown',    20,  2, 'files of unknown size'),
    ('guards',     60,  1, 'guards lost or missing'),
    ('omissions',  30,  1, 'unset variables, and missing or edited migrations'),
    ('surface',     4,  3, 'routes, variables, migrations and dependencies changed')
),
changed_file AS MATERIALIZED (
    SELECT value ->> 'path' AS path, value ->> 'old_path' AS old_path,
           value ->> 'folder' AS folder, value ->> 'extension' AS extension,
           value ->> 'role' AS role,
           value ->> 'added_statements' AS added, value ->> 'removed_statements' AS removed
    FROM json_each(:change, '$.files')
    WHERE value ->> 'role' NOT IN ('document', 'generated')
),
code_file AS MATERIALIZED (SELECT * FROM changed_file WHERE role = 'code' AND added + removed > 0),
-- Symbols under `tests.` are the tests that a source file holds itself, as in Rust.
code_symbol AS MATERIALIZED (
    SELECT value ->> 'path' AS path, value ->> 'name' AS name, value ->> 'change' AS change,
           value ->> 'branches_added' AS branches
    FROM json_each(:change, '$.symbols')
    WHERE value ->> 'path' IN (SELECT path FROM code_file) AND value ->> 'name' NOT GLOB 'tests.*'
),
past_commit AS MATERIALIZED (
    SELECT DISTINCT c.id, c.is_fix, c.author
    FROM focused_change AS c
    WHERE c.path IN (SELECT path FROM code_file UNION SELECT old_path FROM code_file)
      AND c.hash NOT IN (SELECT value FROM json_each(:later))
),
measure (name, value) AS (
    SELECT 'size', total(added) FROM changed_file
    UNION ALL SELECT 'kinds', count(DISTINCT extension) - 1 FROM changed_file
    UNION ALL SELECT 'spread', count(DISTINCT folder) - 1 FROM changed_file
    UNION ALL SELECT 'rewrite', total(removed) FROM code_file
    UNION ALL SELECT 'branches', total(branches) FROM code_symbol
    -- The top level of a file counts as one caller, under the negated id of the file.
    UNION ALL SELECT 'fan-in', count(DISTINCT coalesce(u.dependent_id, -u.file_id))
        FROM code_symbol AS changed
        CROSS JOIN symbols AS s ON s.path = changed.path AND s.qualified_name = changed.name
        CROSS JOIN resolved_use AS u ON u.symbol_id = s.id
        WHERE changed.change != 'added' AND u.kind = 'call'
    UNION ALL SELECT 'past fixes', total(is_fix) FROM past_commit
    UNION ALL SELECT 'authors', count(DISTINCT author) FROM past_commit
    UNION ALL SELECT 'no tests', total(added) FROM code_file
        WHERE NOT EXISTS (SELECT 1 FROM changed_file WHERE role = 'test')
          AND NOT EXISTS (
              SELECT 1 FROM json_each(:change, '$.symbols') WHERE value ->> 'name' GLOB 'tests.*'
          )
    UNION ALL SELECT 'unknown', count(*) FROM changed_file WHERE added IS NULL
    UNION ALL SELECT 'guards', :open_routes
    UNION ALL SELECT 'omissions', :omissions
    UNION ALL SELECT 'surface', :surface_changes
)
SELECT name, CAST(value AS INTEGER) AS value,
       round(1.0 * weight * value / (value + half), 1) AS points, meaning
FROM measure JOIN weight USING (name)
WHERE value > 0
ORDER BY points DESC, name;
