-- The steps from some :nodes that lead through what they belong to: to the calls that may be theirs
-- by dispatch, and to the type or the function around them. graph.rs explains the columns.
-- :patterns are the further names that a project's settings make tests of.
WITH RECURSIVE
reached AS MATERIALIZED (
    SELECT s.id, s.file_id, s.name, s.kind, s.is_fixture, f.is_test, f.dialect, f.language,
           (SELECT level FROM grammar WHERE key = f.grammar) AS level,
           s.kind IN ('method', 'property', 'field') AS is_member,
           -- In Go and Rust, a method is written outside its type, perhaps in another file.
           coalesce(s.parent_id, iif(s.kind = 'method', (
               SELECT id FROM (
                   SELECT type.id, type.file_id = s.file_id AS is_beside
                   FROM symbol AS type CROSS JOIN file ON file.id = type.file_id
                   WHERE type.name = substr(s.nested_name, 1, instr(s.nested_name, '.') - 1)
                     AND type.kind IN ('class', 'struct', 'enum', 'type')
                     AND rtrim(file.path, replace(file.path, '/', ''))
                         = rtrim(f.path, replace(f.path, '/', ''))
                   UNION ALL
                   SELECT id, 2 FROM symbol
                   WHERE file_id = s.file_id AND qualified_name = substr(
                       s.nested_name, 1, length(s.nested_name) - length(s.name) - 1
                   )
               )
               ORDER BY is_beside DESC LIMIT 1
           ), NULL)) AS owner_id
    FROM json_each(:nodes) AS n
    CROSS JOIN symbol AS s ON s.id = n.value
    CROSS JOIN file AS f ON f.id = s.file_id
    WHERE s.kind != 'name'
      -- Only its runner calls a test, even if only the project's settings make it one.
      AND NOT EXISTS (SELECT 1 FROM test_case WHERE id = s.id)
      AND NOT EXISTS (
          SELECT 1 FROM json_each(:patterns)
          WHERE s.name GLOB (value ->> 'function') AND NOT s.is_fixture
            AND within(f.path, value ->> 'folder') AND '/' || f.path GLOB '*/' || (value ->> 'file')
      )
),
member AS MATERIALIZED (
    SELECT reached.*, owner.kind AS owner_kind
    FROM reached CROSS JOIN symbol AS owner ON owner.id = reached.owner_id
),
-- Each owner with its subclasses, and then with the bases of all those.
subclass (owner_id, id) AS (
    SELECT DISTINCT owner_id, owner_id FROM member WHERE kind IN ('method', 'property')
    UNION
    SELECT subclass.owner_id, e.source_id
    FROM subclass CROSS JOIN inherits_edge AS e ON e.target_id = subclass.id
),
relative (owner_id, id) AS (
    SELECT owner_id, id FROM subclass
    UNION
    SELECT relative.owner_id, e.target_id
    FROM relative CROSS JOIN inherits_edge AS e ON e.source_id = relative.id
    WHERE e.target_id IS NOT NULL
),
-- The owners whose instances are made in plain sight, by a call in an ordinary function. Any other
-- may be made by a container, a registry or a library, which the search cannot follow.
made_in_sight AS MATERIALIZED (
    SELECT DISTINCT owner_id FROM subclass
    WHERE EXISTS (
        SELECT 1
        FROM call_edge AS call
        CROSS JOIN symbol AS caller ON caller.id = call.source_id
        CROSS JOIN file ON file.id = call.file_id
        WHERE call.target_id = subclass.id AND NOT file.is_test AND NOT caller.is_annotated
    )
),
made_by_framework AS MATERIALIZED (
    SELECT DISTINCT owner_id FROM subclass
    WHERE EXISTS (SELECT 1 FROM entry_edge WHERE source_id = subclass.id)
),
-- The owners whose methods may be looked up by a library, or by a computed name.
looked_into AS MATERIALIZED (
    SELECT DISTINCT owner_id FROM relative CROSS JOIN symbol AS class ON class.id = relative.id
    WHERE EXISTS (SELECT 1 FROM external_base_edge WHERE source_id = class.id)
       OR EXISTS (
           SELECT 1
           FROM symbol AS method CROSS JOIN call_edge AS call ON call.source_id = method.id
           WHERE method.parent_id = class.id AND +call.name = 'getattr'
       )
),
-- A name of several words that nothing else has, even in a library, is evidence by itself.
distinctive AS MATERIALIZED (
    SELECT id FROM reached
    WHERE (name GLOB '*[a-z]_[a-z]*' OR name GLOB '*[a-z][A-Z]*')
      AND NOT EXISTS (SELECT 1 FROM library_symbol WHERE name = reached.name)
      AND NOT EXISTS (
          SELECT 1 FROM symbol
          WHERE name = reached.name AND file_id != reached.file_id AND kind != 'prototype'
      )
)

-- A call of a method on a value may run any override of that method.
SELECT reached.id AS used,
       json_object('overridden', o.overridden_id, 'module', o.module) AS user,
       NULL AS line, 'override' AS reason,
       iif(reached.is_test OR reached.owner_id IN made_in_sight, reached.owner_id, NULL)
           AS condition
FROM reached CROSS JOIN module_override AS o ON o.method_id = reached.id

-- A use of its name on an unknown value may be of a member, if the test can get hold of its type.
-- Where loom resolves no names, or the name is distinctive, the name must do.
UNION ALL
SELECT id,
       json_object(
           'name', name, 'is_member', is_member, 'dialect', dialect,
           'project', (SELECT project FROM file_project WHERE file_id = named.file_id)
       ),
       NULL, iif(is_name_enough, 'only_name', 'same_name'), iif(is_name_enough, NULL, owner_id)
FROM (SELECT *, level != 'full' OR id IN distinctive AS is_name_enough FROM reached) AS named
WHERE (is_name_enough OR is_member AND owner_id IS NOT NULL)
  AND kind NOT IN ('module', 'type', 'interface', 'trait', 'enum', 'overload', 'prototype')
  AND kind != 'section' AND name NOT GLOB '__*__'

-- What is defined inside a function runs through that function.
UNION ALL
SELECT id, owner_id, NULL, 'nested', NULL
FROM member
WHERE owner_kind IN ('function', 'method', 'property')

-- A member that is called implicitly, such as by an operator, may run wherever its type is used.
UNION ALL
SELECT id, owner_id, NULL, iif(kind IN ('method', 'property'), 'implicit', 'part_of_type'), NULL
FROM member
WHERE owner_kind NOT IN ('function', 'method', 'property', 'module', 'suite', 'test', 'hook')
  AND CASE
      WHEN kind NOT IN ('method', 'property') OR name GLOB '__*__' THEN TRUE
      WHEN is_fixture THEN FALSE
      WHEN EXISTS (SELECT 1 FROM entry_edge WHERE source_id = member.id) THEN TRUE
      -- A method that calls a library's method of its own name extends that one.
      WHEN owner_id IN looked_into AND EXISTS (
          SELECT 1 FROM call_edge
          WHERE source_id = member.id AND +name = member.name AND target_id IS NULL
      ) THEN TRUE
      -- Otherwise it must be one that nothing names, apart from the tests of a framework's class.
      WHEN EXISTS (
          SELECT 1
          FROM resolved_use AS use CROSS JOIN file ON file.id = use.file_id
          WHERE use.symbol_id = member.id AND use.kind != 'overrides'
            AND NOT (file.is_test AND member.owner_id IN made_by_framework)
      ) THEN FALSE
      -- Python marks the methods that it calls by itself, so any other needs a caller.
      WHEN language != 'python' OR is_test OR owner_id IN made_by_framework THEN TRUE
      ELSE owner_id IN looked_into AND NOT EXISTS (
          SELECT 1
          FROM override_edge AS o CROSS JOIN virtual_call AS call ON call.method_id = o.target_id
          WHERE o.source_id = member.id
      )
  END

-- A framework makes an instance of a class in order to run one of its methods.
UNION ALL
SELECT reached.id, run.dependent_id, NULL, 'handler_class', NULL
FROM reached
CROSS JOIN symbol AS method ON method.parent_id = reached.id
CROSS JOIN link_use AS run ON run.symbol_id = method.id AND run.kind = 'runs'
CROSS JOIN app_name AS runner ON runner.id = run.dependent_id
WHERE reached.kind = 'class' AND runner.kind != 'url'

-- A test class runs its set-up for each of its tests, and for those that it inherits.
UNION ALL
SELECT reached.id, t.id, NULL, 'test_class', NULL
FROM reached CROSS JOIN test_case AS t ON t.parent_id = reached.id
WHERE reached.kind != 'module'
UNION ALL
SELECT reached.id, t.id, NULL, 'inherited_test', NULL
FROM reached
CROSS JOIN test_case AS t ON t.parent_id IN (
    WITH RECURSIVE base (id) AS (
        SELECT target_id FROM inherits_edge WHERE source_id = reached.id
        UNION
        SELECT e.target_id FROM base CROSS JOIN inherits_edge AS e ON e.source_id = base.id
    )
    SELECT id FROM base
)
WHERE reached.is_test AND reached.kind = 'class';
