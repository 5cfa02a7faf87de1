-- The steps from some :nodes to the requests that may be for them, although no link says so.
-- graph.rs explains the columns.
WITH
route AS MATERIALIZED (
    SELECT name.id, name.file_id, name.line, name.handler_id,
           iif(name.key GLOB '[A-Z]*', substr(name.key, 1, instr(name.key, ' ') - 1), NULL) AS verb,
           substr(name.key, instr(name.key, ' ') + 1) AS path
    FROM json_each(:nodes) AS n CROSS JOIN app_name AS name ON name.id = n.value
    WHERE name.kind = 'route'
),
-- The URL names of a route: the nearest that have its handler, or else those on its line.
url AS MATERIALIZED (
    SELECT route_id, file_id, id FROM (
        SELECT route.id AS route_id, route.file_id, url.id,
               rank() OVER (
                   PARTITION BY route.id
                   ORDER BY url.handler_id IS NOT route.handler_id, abs(url.line - route.line)
               ) AS place
        FROM route
        CROSS JOIN app_name AS url
            ON url.id BETWEEN route.file_id << 20 AND ((route.file_id + 1) << 20) - 1
        WHERE +url.kind = 'url' AND (url.handler_id = route.handler_id OR url.line = route.line)
    )
    WHERE place = 1
),
test_request AS MATERIALIZED (
    SELECT coalesce(use.source_id, -use.file_id) AS user, use.line, use.key,
           EXISTS (SELECT 1 FROM app_link WHERE file_id = use.file_id AND use_seq = use.seq)
               AS is_linked
    FROM app_use AS use CROSS JOIN file ON file.id = use.file_id
    WHERE use.kind = 'route' AND file.is_test AND file.grammar NOT IN (
        SELECT key FROM grammar WHERE level = 'template'
    )
),
-- An address that fits no route, or has an empty segment, lacks a part that loom took for known.
-- A test that has made its address from a URL name is found through that name.
incomplete_request AS MATERIALIZED (
    SELECT user, line, substr(key, 1, instr(key, ' ') - 1) AS verb,
           replace(replace(replace(substr(key, instr(key, ' ') + 1), '[', '[[]'), '//', '/*/'),
                   '…', '*') || iif(key GLOB '*?/', '*', '') AS pattern
    FROM test_request
    WHERE (NOT is_linked OR key GLOB '* /*//*') AND NOT EXISTS (
        SELECT 1 FROM edge AS e CROSS JOIN app_name AS name ON name.id = e.target_id
        WHERE e.source_id = test_request.user AND name.kind = 'url'
    )
),
admin_class AS MATERIALIZED (
    SELECT DISTINCT class.id
    FROM json_each(:nodes) AS n
    CROSS JOIN symbol AS class ON class.id = n.value AND class.kind = 'class'
    CROSS JOIN library_use AS base ON base.dependent_id = class.id AND base.kind = 'inherits'
    CROSS JOIN library_symbol ON library_symbol.id = base.library_symbol_id
    WHERE library_symbol.path LIKE '%admin%'
)
-- A test makes an address in order to request it. The application makes one for a link or a
-- redirect, which only some tests follow.
SELECT url.route_id AS used, coalesce(e.source_id, -e.file_id) AS user, e.line,
       iif(f.is_test, 'url_name', 'redirect') AS reason,
       iif(f.is_test, NULL, json_object('follows_addresses', 1)) AS condition
FROM url
CROSS JOIN edge AS e ON e.target_id = url.id
CROSS JOIN file AS f ON f.id = e.file_id
WHERE f.is_test OR (
    NOT e.is_possible AND f.dialect = (SELECT dialect FROM file WHERE id = url.file_id)
    AND f.grammar NOT IN (SELECT key FROM grammar WHERE level = 'template')
)

UNION ALL
SELECT route.id, request.user, request.line, 'unknown_address', NULL
FROM route CROSS JOIN incomplete_request AS request
WHERE route.path GLOB request.pattern AND (route.verb IS NULL OR request.verb IN (route.verb, '…'))

-- A library makes the routes of an administration site, so the repository declares none of them.
UNION ALL
SELECT admin_class.id, request.user, request.line, 'admin_site', NULL
FROM admin_class CROSS JOIN test_request AS request
WHERE NOT request.is_linked
UNION ALL
SELECT admin_class.id, coalesce(use.source_id, -use.file_id), use.line, 'admin_site', NULL
FROM admin_class
CROSS JOIN app_use AS use ON use.kind = 'url'
CROSS JOIN file ON file.id = use.file_id
WHERE file.is_test
  AND NOT EXISTS (SELECT 1 FROM app_link WHERE file_id = use.file_id AND use_seq = use.seq);
