-- Score each file of code from 0 to 10, the worst first, with the causes.
--
-- :path   path?  A file or folder.
-- :tests  flag   Score test files too.
-- :limit  count = 20
--
-- given: any history
-- row: {score} {path}[: {summary}]
-- empty: there is no file of code
-- example: loom query health shop
WITH
own AS MATERIALIZED (
    SELECT * FROM file AS f
    WHERE within(f.path, :path) AND ((:tests OR NOT f.is_test) AND is_own(f.path) OR f.path = :path)
      AND EXISTS (SELECT 1 FROM outer_function WHERE file_id = f.id)
),
-- A cause takes nothing up to `free`, and `most` from `worst` on.
weight (cause, free, worst, most, words) AS (VALUES
    ('branches',    15,   60, 3.0, '%s has %d branches'),
    ('length',      80,  300, 1.5, '%s has %d lines'),
    ('parameters',   7,   15, 0.5, '%s has %d parameters'),
    ('size',       600, 3000, 2.0, '%s%d lines'),
    ('imports',     20,   50, 1.0, '%simports %d files'),
    ('cycle',        1,    5, 1.0, '%sin an import cycle of %d files'),
    ('fixes',        3,   20, 1.5, '%s%d fixes'),
    ('untested',     0,    1, 1.0, '%sno test uses it'),
    ('syntax',       0,    1, 1.0, '%sa syntax error')
),
measure (file_id, cause, subject, value) AS (
    SELECT own.id, 'branches', s.qualified_name, max(s.branches) FROM own CROSS JOIN outer_function AS s ON s.file_id = own.id GROUP BY own.id
    UNION ALL SELECT own.id, 'length', s.qualified_name, max(s.end_line - s.line + 1)
        FROM own CROSS JOIN outer_function AS s ON s.file_id = own.id GROUP BY own.id
    UNION ALL SELECT own.id, 'parameters', s.qualified_name, max(parameter_count(s.signature, s.name))
        FROM own CROSS JOIN outer_function AS s ON s.file_id = own.id GROUP BY own.id
    UNION ALL SELECT id, 'size', '', lines FROM own
    UNION ALL SELECT id, 'imports', '', (SELECT count(DISTINCT target_id) FROM import WHERE file_id = own.id) FROM own
    UNION ALL SELECT own.id, 'cycle', '', json_array_length(grp.value, '$.members')
        FROM json_each((SELECT cycles(path, target_path) FROM imports WHERE eager AND target_path IS NOT NULL)) AS grp
        CROSS JOIN json_each(grp.value, '$.members') AS member
        CROSS JOIN own ON own.path = member.value
        WHERE own.dialect NOT IN ('rust', 'jvm', 'csharp', 'swift')  -- modules that use each other are usual there
    UNION ALL SELECT id, 'fixes', '', (SELECT total(is_fix) FROM telling_change WHERE path = own.path) FROM own
    UNION ALL SELECT id, 'untested', '', 1 FROM own
        WHERE NOT own.is_test AND EXISTS (SELECT 1 FROM test_symbol) AND NOT EXISTS (
            SELECT 1 FROM symbol AS s CROSS JOIN resolved_use AS u ON u.symbol_id = s.id CROSS JOIN file AS f ON f.id = u.file_id
            WHERE s.file_id = own.id AND (f.is_test OR EXISTS (SELECT 1 FROM test_symbol WHERE id = u.dependent_id))
        )
    UNION ALL SELECT id, 'syntax', '', 1 FROM own WHERE partial IS NOT NULL
),
cause AS (
    SELECT file_id, cause, CAST(value AS INTEGER) AS value, format(words, subject, value) AS words,
           max(0.1, round(most * min(1.0, 1.0 * (value - free) / (worst - free)), 1)) AS points
    FROM measure JOIN weight USING (cause)
    WHERE value > free
)
SELECT round(max(0, 10 - total(c.points)), 1) AS score, own.path, group_concat(c.words, '; ' ORDER BY c.points DESC, c.cause) AS summary,
       json_group_array(json_object('cause', c.cause, 'value', c.value, 'points', c.points) ORDER BY c.points DESC, c.cause)
           FILTER (WHERE c.cause IS NOT NULL) AS causes_json
FROM own
LEFT JOIN cause AS c ON c.file_id = own.id
GROUP BY own.id
ORDER BY score, own.path;
