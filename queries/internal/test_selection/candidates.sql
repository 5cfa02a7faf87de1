-- Whatever may be a test among some :nodes. The project's runner has the last word on each.
-- A file stands for its tests, or for itself if it has no test with a name.
-- :patterns are the further names that a project's settings make tests of.
WITH RECURSIVE
node (id) AS (SELECT value FROM json_each(:nodes)),
pattern AS MATERIALIZED (
    SELECT value ->> 'folder' AS folder, value ->> 'file' AS file, value ->> 'function' AS function
    FROM json_each(:patterns)
),
test (node, id) AS (
    SELECT node.id, t.id FROM node CROSS JOIN test_case AS t ON t.id = node.id
    UNION
    SELECT node.id, t.id FROM node CROSS JOIN test_case AS t ON t.file_id = -node.id
    UNION
    SELECT node.id, s.id
    FROM node
    CROSS JOIN symbol AS s ON s.id = node.id OR s.file_id = -node.id OR s.parent_id = node.id
    CROSS JOIN pattern ON s.name GLOB pattern.function
    CROSS JOIN file AS f ON f.id = s.file_id
    WHERE json_array_length(:patterns) > 0
      AND s.kind IN ('function', 'method') AND NOT s.is_fixture AND f.language = 'python'
      AND within(f.path, pattern.folder) AND '/' || f.path GLOB '*/' || pattern.file
),
-- A test also runs in each class that inherits it, unless that class puts a value in its place.
instance (node, test_id, name, class_id) AS (
    SELECT test.node, s.id, s.name, s.parent_id FROM test CROSS JOIN symbol AS s ON s.id = test.id
    UNION
    SELECT instance.node, instance.test_id, instance.name, e.source_id
    FROM instance CROSS JOIN inherits_edge AS e ON e.target_id = instance.class_id
    WHERE NOT EXISTS (
        SELECT 1 FROM symbol
        WHERE parent_id = e.source_id AND +name = instance.name AND kind != 'method'
    )
),
candidate (node, file_id, line, name, class_id, class_line) AS (
    -- An inherited test takes its place and its name from the class that inherits it.
    SELECT instance.node,
           iif(class.id IS s.parent_id, s.file_id, class.file_id),
           iif(class.id IS s.parent_id, s.line, class.line),
           iif(class.id IS s.parent_id, s.qualified_name, class.qualified_name || '.' || s.name),
           class.id,
           class.line
    FROM instance
    CROSS JOIN symbol AS s ON s.id = instance.test_id
    LEFT JOIN symbol AS class ON class.id = instance.class_id
    -- A mixin's tests run only in the classes that include it.
    WHERE class.kind IS NOT 'module'
       OR NOT EXISTS (SELECT 1 FROM inherits_edge WHERE target_id = class.id)

    UNION
    SELECT node.id, f.id, 1, NULL, NULL, NULL
    FROM node
    CROSS JOIN file AS f
        ON f.id = iif(node.id < 0, -node.id, (SELECT file_id FROM symbol WHERE id = node.id))
    WHERE f.is_test AND f.grammar IS NOT NULL
      -- Every test in Python and Rust has a name, and the rest of these languages have no tests.
      AND f.language NOT IN (
          'python', 'rust', 'markdown', 'rst', 'css', 'graphql', 'proto', 'dockerfile', 'make'
      )
      AND f.grammar NOT IN (SELECT key FROM grammar WHERE level = 'template')
      AND '/' || f.path NOT GLOB '*/testdata/*' AND '/' || f.path NOT GLOB '*/fixtures/*'
      AND NOT EXISTS (SELECT 1 FROM test_case WHERE file_id = f.id)
      -- A file that others import is a helper, unless its name says otherwise.
      AND (
          f.path GLOB '*[._]test.*' OR f.path GLOB '*[._]spec.*'
          OR NOT EXISTS (SELECT 1 FROM import WHERE target_id = f.id)
      )
)
SELECT c.node, f.path, c.line, c.name, f.language, c.class_id, c.class_line,
       (SELECT count(*) FROM inherits_edge WHERE target_id = c.class_id) AS num_subclasses
FROM candidate AS c
CROSS JOIN file AS f ON f.id = c.file_id
ORDER BY f.path, c.line, c.name;
