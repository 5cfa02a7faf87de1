-- What runs some :nodes for its tests without calling them: the suite or the class of a set-up
-- method, and the tests of a suite. A node is a symbol's id, or a file's id negated.
WITH reached AS MATERIALIZED (
    SELECT s.id, s.file_id, s.parent_id, s.kind, s.name, f.path, f.language
    FROM json_each(:nodes) AS n
    CROSS JOIN symbol AS s ON s.id = n.value
    CROSS JOIN file AS f ON f.id = s.file_id
    WHERE f.is_test OR s.is_marked_setup
),
setup AS MATERIALIZED (
    SELECT * FROM reached WHERE EXISTS (SELECT 1 FROM test_setup WHERE id = reached.id)
)
SELECT coalesce(parent_id, -file_id) AS node, id AS used, 'scope' AS dependence FROM setup

-- JUnit runs a class's set-up for the classes that are nested in it, and Kotlin has the set-up of
-- a whole class in its companion object.
UNION
SELECT other.id, setup.id, 'scope'
FROM setup CROSS JOIN symbol AS other ON other.parent_id = setup.parent_id
WHERE setup.language IN ('java', 'kotlin') AND other.kind = 'class'
UNION
SELECT companion.parent_id, setup.id, 'scope'
FROM setup CROSS JOIN symbol AS companion ON companion.id = setup.parent_id
WHERE setup.language = 'kotlin' AND companion.signature GLOB '*companion object*'

-- Go builds one program from all the tests in a folder.
UNION
SELECT -other.id, setup.id, 'scope'
FROM setup CROSS JOIN file AS other
WHERE setup.language = 'go' AND other.path GLOB '*_test.go'
  AND rtrim(other.path, replace(other.path, '/', ''))
      = rtrim(setup.path, replace(setup.path, '/', ''))

UNION
SELECT block.id, reached.id, 'scope'
FROM reached CROSS JOIN symbol AS block ON block.parent_id = reached.id
WHERE block.kind IN ('test', 'suite') AND reached.kind != 'module'

-- What is defined in a test or a hook runs through it.
UNION
SELECT parent.id, reached.id, 'scope'
FROM reached CROSS JOIN symbol AS parent ON parent.id = reached.parent_id
WHERE parent.kind IN ('test', 'hook') AND reached.kind != 'test'

-- Among blocks, what no symbol uses was handed to other code, as a mock's methods are.
UNION
SELECT coalesce(parent_id, -file_id), id, 'handed_over'
FROM reached
WHERE kind NOT IN ('test', 'suite', 'hook', 'class', 'module')
  AND (parent_id IS NULL OR (SELECT kind FROM symbol WHERE id = reached.parent_id) = 'suite')
  AND language IN ('javascript', 'typescript', 'ruby')
  AND NOT EXISTS (
      SELECT 1 FROM resolved_use WHERE symbol_id = reached.id AND dependent_id IS NOT NULL
  )
  AND EXISTS (SELECT 1 FROM symbol WHERE file_id = reached.file_id AND kind IN ('test', 'suite'));
