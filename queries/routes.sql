-- List the HTTP routes with their handlers and guards, or find the one that serves a request.
--
-- A route's path includes the prefixes of the routers that it is mounted under, and a `…` stands
-- for a part that loom could not work out. A request may be written as it stands in a log. For
-- events and signals, use `channels`, and for other names, `names`.
--
-- :text   text?      Part of a route or of a handler's name, or a request such as `GET /orders/42`.
-- :path   path = ""  Only routes declared in this file or folder.
-- :tests  flag       Also list the routes of test files.
--
-- given: routes serving :text
-- row: {method} {route}[ {handler}] {path}:{line}[ (guards: {guards})]
-- empty: no route was found
-- example: loom query routes
WITH
listed AS MATERIALIZED (
    SELECT routes.*, routes.id IN (SELECT value FROM json_each(:serving)) AS is_serving
    FROM routes
    JOIN file ON file.path = routes.path
    WHERE within(routes.path, :path) AND (:tests OR NOT file.is_test)
),
-- A path alone may be a request, or a part of some routes. Anything longer is a request first.
search AS (
    SELECT :text GLOB '/*' OR NOT EXISTS (SELECT 1 FROM listed WHERE is_serving) AS is_by_text
)
SELECT listed.method, listed.route, listed.handler, listed.path, listed.line,
       definition.path AS handler_path, definition.line AS handler_line,
       -- A guard is shown without the handler's own qualifier. rtrim() cuts at the last dot.
       coalesce(
           substr(replace(
               ', ' || listed.guards,
               ', ' || rtrim(name.handler, replace(name.handler, '.', '')),
               ', '
           ), 3),
           listed.guards
       ) AS guards,
       listed.rule
FROM listed
CROSS JOIN app_name AS name ON name.id = listed.id
CROSS JOIN search
LEFT JOIN symbols AS definition ON definition.id = listed.handler_id
WHERE listed.is_serving OR search.is_by_text AND holds(
    iif(instr(:text, ' /'), listed.method || ' ', '')
        || listed.route || ' ' || coalesce(listed.handler, ''),
    :text
)
ORDER BY NOT listed.is_serving, listed.route, listed.method, listed.path, listed.line;
