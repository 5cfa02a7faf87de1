-- The steps from some :nodes to the code that mentions them. graph.rs explains the columns.
-- :tests_make_requests says whether loom follows any request from a test to a route.
WITH
reached AS MATERIALIZED (
    SELECT s.id, s.file_id, s.parent_id, s.name, s.qualified_name, s.kind, f.dialect,
           iif(s.kind = 'name', s.signature, NULL) AS name_kind
    FROM json_each(:nodes) AS n
    CROSS JOIN symbol AS s ON s.id = n.value
    CROSS JOIN file AS f ON f.id = s.file_id
),
-- The handlers of routes and their classes, with the files that declare those routes.
routed AS MATERIALIZED (
    SELECT DISTINCT reached.id, e.file_id
    FROM reached
    CROSS JOIN symbol AS handler ON handler.id = reached.id OR handler.parent_id = reached.id
    CROSS JOIN link_use AS e ON e.symbol_id = handler.id AND e.kind = 'runs'
    CROSS JOIN app_name AS route ON route.id = e.dependent_id AND route.kind = 'route'
),
mention AS (
    SELECT reached.id AS used, coalesce(e.source_id, -e.file_id) AS user, e.line,
           k.use_kind, e.is_possible, e.rule, reached.name_kind,
           reached.kind IN ('function', 'method', 'class') AS is_callable,
           f.is_test,
           f.dialect IS reached.dialect
               AND f.grammar NOT IN (SELECT key FROM grammar WHERE level = 'template')
               AS is_same_program,
           (SELECT signature FROM symbol WHERE id = e.source_id AND kind = 'name') AS user_kind,
           k.use_kind = 'reference' AND NOT f.is_test
               AND (reached.id, e.file_id) IN (SELECT id, file_id FROM routed) AS declares_route
    FROM reached
    CROSS JOIN edge AS e ON e.target_id = reached.id
    CROSS JOIN edge_kind AS k ON k.id = e.kind
    CROSS JOIN file AS f ON f.id = e.file_id
    -- An override does not run what it overrides, and an import runs nothing.
    WHERE k.use_kind != 'overrides' AND (e.source_id IS NOT NULL OR k.use_kind IN ('call', 'uses'))
      -- A helper that renders `{name}.html` may seem to use every template. If a caller of it is
      -- known to use this one, the link from there says it better.
      AND NOT (e.is_possible AND reached.name_kind IS 'template' AND EXISTS (
          SELECT 1
          FROM edge AS known CROSS JOIN call_edge AS call ON call.source_id = known.source_id
          WHERE known.target_id = reached.id AND known.rule = e.rule AND NOT known.is_possible
            AND +call.target_id = e.source_id
      ))
)
SELECT used, user, line,
       CASE
           WHEN declares_route THEN 'declares_route'
           WHEN name_kind = 'route' AND rule GLOB '*redirect' THEN 'redirect'
           WHEN name_kind = 'static' THEN 'static_file'
           WHEN is_possible AND name_kind = 'route' THEN 'partial_address'
           WHEN is_possible THEN 'possible_link'
           WHEN use_kind = 'reference' AND rule IS NULL AND is_callable THEN 'mention'
           ELSE 'use'
       END AS reason,
       iif(name_kind = 'route' AND rule GLOB '*redirect', json_object('follows_addresses', 1), NULL)
           AS condition
FROM mention
-- A URL's name runs nothing. requests.sql leads from its route to those that use it.
WHERE NOT (user_kind IS 'url' AND use_kind IN ('runs', 'guard'))
  -- Declaring a route does not run its handler. It is only the best clue if no request is known.
  AND NOT (declares_route AND :tests_make_requests)
  -- No test follows a page's links, and the tests of a front end do not run its server.
  AND (name_kind IS NOT 'route' OR is_test OR is_same_program)

UNION ALL
SELECT reached.id, coalesce(u.dependent_id, -u.file_id), u.line, 'use', NULL
FROM reached CROSS JOIN observed_use AS u ON u.symbol_id = reached.id

UNION ALL
SELECT reached.id, coalesce(u.dependent_id, -u.file_id), u.line, 'platform_variant', NULL
FROM reached CROSS JOIN platform_variant_use AS u ON u.symbol_id = reached.id

-- A use of a property leads to its getter, and stands for its setter too.
UNION ALL
SELECT reached.id, getter.id, NULL, 'accessor', NULL
FROM reached
CROSS JOIN symbol AS getter
    ON getter.file_id = reached.file_id AND getter.qualified_name = reached.qualified_name
WHERE getter.kind = 'property' AND getter.id != reached.id

-- An unknown call may be of a function of its name, if its file imports that function's.
UNION ALL
SELECT reached.id, coalesce(call.source_id, -call.file_id), call.line, 'imported_name', NULL
FROM reached
CROSS JOIN unknown_edge AS call ON call.name = reached.name
WHERE reached.kind NOT IN ('method', 'property', 'field', 'name', 'module', 'overload')
  AND call.file_id IN (SELECT file_id FROM import WHERE target_id = reached.file_id)

-- A dynamic import yields a whole module. If the importing file names nothing in that module, the
-- code around the import may run any of it.
UNION ALL
SELECT module.used,
       coalesce(
           (SELECT s.id FROM symbol AS s
            WHERE s.file_id = i.file_id AND i.line BETWEEN s.line AND s.end_line
            ORDER BY s.line DESC LIMIT 1),
           -i.file_id
       ),
       i.line, 'dynamic_import', NULL
FROM (
    SELECT id AS used, file_id FROM reached WHERE parent_id IS NULL
    UNION ALL SELECT value, -value FROM json_each(:nodes) WHERE value < 0
) AS module
CROSS JOIN import AS i ON i.target_id = module.file_id
WHERE i.dynamic AND NOT EXISTS (
    SELECT 1 FROM edge AS e CROSS JOIN symbol AS s ON s.id = e.target_id
    WHERE e.file_id = i.file_id AND s.file_id = i.target_id
);
