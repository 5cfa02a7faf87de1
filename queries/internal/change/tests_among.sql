-- The tests among some :nodes. A file stands for its tests, or for itself if its runner finds them by no name.
WITH RECURSIVE
node (id) AS (SELECT value FROM json_each(:nodes)),
own AS (
    SELECT t.id FROM node CROSS JOIN test_case AS t ON t.id = node.id
    UNION SELECT t.id FROM node CROSS JOIN test_case AS t ON t.file_id = -node.id
),
-- A test that a class inherits runs under that class's name.
heir (test_id, class_id) AS (
    SELECT s.id, s.parent_id FROM own CROSS JOIN symbol AS s ON s.id = own.id
    UNION SELECT heir.test_id, e.source_id FROM heir CROSS JOIN edge AS e ON e.target_id = heir.class_id WHERE e.kind = 3
),
found (file_id, line, name) AS (
    SELECT iif(class.id IS s.parent_id, s.file_id, class.file_id), iif(class.id IS s.parent_id, s.line, class.line),
           iif(class.id IS s.parent_id, s.qualified_name, class.qualified_name || '.' || s.name)
    FROM heir CROSS JOIN symbol AS s ON s.id = heir.test_id LEFT JOIN symbol AS class ON class.id = heir.class_id
    -- A mixin is no test class.
    WHERE class.id IS NULL OR class.name GLOB 'Test*' OR NOT EXISTS (SELECT 1 FROM edge WHERE target_id = class.id AND kind = 3)
       OR EXISTS (SELECT 1 FROM edge WHERE source_id = class.id AND kind IN (3, 7))
    UNION
    SELECT f.id, 1, NULL
    FROM node CROSS JOIN file AS f ON f.id = iif(node.id < 0, -node.id, (SELECT file_id FROM symbol WHERE id = node.id))
    WHERE f.is_test AND f.language NOT IN ('python', 'go', 'rust', 'markdown', 'rst') AND f.grammar IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM test_case WHERE file_id = f.id) AND NOT EXISTS (SELECT 1 FROM import WHERE target_id = f.id)
)
SELECT f.path, found.line, found.name, f.language, :distance AS distance, :certainty AS certainty
FROM found CROSS JOIN file AS f ON f.id = found.file_id
ORDER BY f.path, found.line, found.name;
