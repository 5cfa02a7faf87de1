-- One step of the search for tests: the nodes that may run the code of some :nodes.
-- A node is a symbol's id, or a file's id negated for that file's top level.
-- :patterns are the further names that a project's settings make tests of.
WITH
reached AS MATERIALIZED (
    SELECT s.*, f.path, f.is_test, f.dialect
    FROM json_each(:nodes) AS n
    CROSS JOIN symbol AS s ON s.id = n.value
    CROSS JOIN file AS f ON f.id = s.file_id
),
-- The overrides of one method have the same possible callers, and so have the definitions of one
-- name. Each set of callers is read only once.
base AS MATERIALIZED (
    SELECT DISTINCT o.overridden_id AS id, o.module
    FROM reached CROSS JOIN module_override AS o ON o.method_id = reached.id
),
same_name AS MATERIALIZED (
    SELECT min(id) AS id
    FROM reached
    GROUP BY name, kind, dialect, (SELECT project FROM file_project WHERE file_id = reached.file_id)
),
user (node, kind, is_doubtful) AS (
    SELECT coalesce(u.dependent_id, -u.file_id), u.kind, 0
    FROM reached CROSS JOIN resolved_use AS u ON u.symbol_id = reached.id
    UNION ALL
    SELECT coalesce(u.dependent_id, -u.file_id), u.kind, 1
    FROM reached CROSS JOIN link_use AS u ON u.symbol_id = reached.id AND u.certainty = 'possible'
    UNION ALL
    SELECT coalesce(u.dependent_id, -u.file_id), u.kind, 0
    FROM reached CROSS JOIN observed_use AS u ON u.symbol_id = reached.id
    UNION ALL
    SELECT coalesce(c.dependent_id, -c.file_id), 'call', 1
    FROM base CROSS JOIN virtual_call AS c ON c.method_id = base.id
    WHERE NOT EXISTS (
        SELECT 1 FROM unlinked_file WHERE project = base.module AND file_id = c.file_id
    )
    UNION ALL
    SELECT coalesce(u.dependent_id, -u.file_id), u.kind, 1
    FROM reached CROSS JOIN platform_variant_use AS u ON u.symbol_id = reached.id
    UNION ALL
    SELECT coalesce(u.dependent_id, -u.file_id), u.kind, 1
    FROM same_name CROSS JOIN same_name_use AS u ON u.symbol_id = same_name.id
)
-- An override does not run what it overrides, and an import runs nothing.
SELECT node, is_doubtful
FROM user
WHERE kind != 'overrides' AND (node > 0 OR kind IN ('call', 'uses'))

-- A dynamic import yields a whole module. If the importing file names nothing in that module, the
-- code around the import may run any of it.
UNION
SELECT coalesce(
           (SELECT s.id FROM symbol AS s
            WHERE s.file_id = i.file_id AND i.line BETWEEN s.line AND s.end_line
            ORDER BY s.line DESC LIMIT 1),
           -i.file_id
       ), 1
FROM import AS i
WHERE i.dynamic
  AND i.target_id IN (
      SELECT file_id FROM reached WHERE parent_id IS NULL
      UNION SELECT -value FROM json_each(:nodes) WHERE value < 0
  )
  AND NOT EXISTS (
      SELECT 1 FROM edge AS e CROSS JOIN symbol AS s ON s.id = e.target_id
      WHERE e.file_id = i.file_id AND s.file_id = i.target_id
  )

-- What is defined inside a function runs through that function.
UNION
SELECT parent.id, 0
FROM reached CROSS JOIN symbol AS parent ON parent.id = reached.parent_id
WHERE parent.kind IN ('function', 'method')

-- A member that is called implicitly, such as by an operator, may run wherever its type is used.
-- A method that nothing names is taken for such a member.
UNION
SELECT reached.parent_id, 1
FROM reached
WHERE reached.parent_id IS NOT NULL
  -- A test is not such a member, even if only the project's settings make it a test.
  AND NOT EXISTS (SELECT 1 FROM test_case WHERE id = reached.id)
  AND NOT EXISTS (
      SELECT 1 FROM json_each(:patterns)
      WHERE reached.name GLOB (value ->> 'function') AND NOT reached.is_fixture
        AND within(reached.path, value ->> 'folder')
        AND '/' || reached.path GLOB '*/' || (value ->> 'file')
  )
  AND (SELECT kind FROM symbol WHERE id = reached.parent_id) NOT IN ('module', 'suite')
  AND (
      reached.kind != 'method'
      OR reached.name GLOB '__*__' AND reached.name != '__init__'
      OR NOT EXISTS (
          SELECT 1 FROM resolved_use WHERE symbol_id = reached.id AND kind != 'overrides'
      )
  )

-- The same holds for a method that is written outside its type, as in Go and Rust.
UNION
SELECT owner.id, 1
FROM reached
CROSS JOIN symbol AS owner
    ON owner.file_id = reached.file_id
    AND owner.qualified_name = substr(
        reached.qualified_name, 1, length(reached.qualified_name) - length(reached.name) - 1
    )
WHERE reached.parent_id IS NULL AND reached.kind = 'method'
  AND NOT EXISTS (SELECT 1 FROM resolved_use WHERE symbol_id = reached.id)

-- A test class runs its set-up for each of its tests.
UNION
SELECT t.id, 0
FROM reached CROSS JOIN test_case AS t ON t.parent_id = reached.id
WHERE reached.kind != 'module';
