-- Those of some :nodes that may be run in a way that the search does not follow, in their order.
-- :dead_ends are those from which no step leads on. :tests_make_requests is as for steps/uses.sql.
WITH
node AS MATERIALIZED (
    SELECT n.key AS position, n.value AS id, s.kind, s.name, s.signature, s.is_annotated,
           coalesce(s.line, 1) AS line, f.id AS file_id, f.path, f.dialect, f.language,
           (SELECT level FROM grammar WHERE key = f.grammar) AS level,
           n.value IN (SELECT value FROM json_each(:dead_ends)) AS is_dead_end
    FROM json_each(:nodes) AS n
    LEFT JOIN symbol AS s ON s.id = n.value
    CROSS JOIN file AS f ON f.id = coalesce(s.file_id, -n.value)
    -- Where a language has no tests at all, there is nothing to overlook.
    WHERE (NOT f.is_test OR s.kind IN ('variable', 'constant'))
      AND f.dialect IN (
          SELECT dialect FROM file WHERE is_test
          UNION
          -- Rust keeps its unit tests in the files that they test.
          SELECT dialect FROM file
          WHERE language = 'rust' AND EXISTS (SELECT 1 FROM test_case WHERE file_id = file.id)
      )
),
spot (position, kind, name, path, line) AS (
    SELECT position, 'import', path, path, line FROM node
    WHERE id < 0 AND EXISTS (SELECT 1 FROM import WHERE target_id = node.file_id)
    UNION ALL
    SELECT position, 'request', name, path, line FROM node
    WHERE kind = 'name' AND signature = 'route' AND (NOT :tests_make_requests OR name GLOB '*…*')
    UNION ALL
    SELECT position, 'event', name, path, line FROM node
    WHERE is_dead_end AND kind = 'name' AND signature = 'event'
    UNION ALL
    SELECT position, 'framework', name, path, line FROM node
    WHERE is_dead_end AND kind IN ('function', 'method', 'class')
      AND (
          is_annotated
          OR EXISTS (SELECT 1 FROM entry_edge WHERE source_id = node.id)
          OR kind = 'class' AND EXISTS (SELECT 1 FROM external_base_edge WHERE source_id = node.id)
      )
    UNION ALL
    SELECT position, 'unresolved_language', language, path, line FROM node
    WHERE kind IN ('function', 'method') AND level NOT IN ('full', 'template')
    UNION ALL
    SELECT node.position, 'unknown_call', node.name, file.path, use.line
    FROM node
    CROSS JOIN same_name_use AS use ON use.symbol_id = node.id
    CROSS JOIN file ON file.id = use.file_id
    WHERE node.is_dead_end AND node.kind IN ('function', 'class')
    -- A table of functions that no code reads is probably looked up by its name.
    UNION ALL
    SELECT position, 'variable', name, path, line FROM node
    WHERE is_dead_end AND kind IN ('variable', 'constant') AND EXISTS (
        SELECT 1 FROM edge WHERE source_id = node.id AND +target_id IN (SELECT id FROM node)
    )
    -- A mention at the top level that is no import hands the symbol to something.
    UNION ALL
    SELECT node.position, 'handed_over', node.name, file.path, e.line
    FROM node
    CROSS JOIN reference_edge AS e ON e.target_id = node.id AND +e.source_id IS NULL
    CROSS JOIN file ON file.id = e.file_id
    WHERE node.is_dead_end
      AND EXISTS (SELECT 1 FROM call_edge WHERE file_id = e.file_id AND line = e.line)
)
SELECT kind, name, path, line FROM spot ORDER BY position, path, line LIMIT 1;
