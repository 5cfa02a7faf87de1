-- List the HTTP routes, with their full paths and handlers.
--
-- It knows Flask, FastAPI, Django, Express, NestJS, Spring, axum, actix, gin and Go's net/http.
--
-- :text   text?      Part of a route or of a handler's name.
-- :path   path = ""  Only those declared in this file or folder.
-- :tests  flag       List those of tests too.
--
-- row: {method} {route}[ {handler}] {path}:{line}
-- empty: no route was found
-- example: loom query routes
SELECT r.method, r.route, r.handler, r.path, r.line, s.path AS handler_path, s.line AS handler_line
FROM routes AS r
JOIN file AS f ON f.path = r.path
LEFT JOIN symbols AS s ON s.id = r.handler_id
WHERE within(r.path, :path) AND (:tests OR NOT f.is_test) AND holds(r.route || ' ' || coalesce(r.handler, ''), :text)
ORDER BY r.route, r.method, r.path, r.line;
