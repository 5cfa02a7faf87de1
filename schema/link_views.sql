-- The views of what an application names by strings. The rules of views.sql hold.

-- Private: one row per name and a guard of it, of its handler, or of its handler's class. Sorting
-- by `level` and `seq` gives the outermost first.
CREATE VIEW name_guard AS
SELECT name.id AS name_id, guard.guard_id, guard.written, guard.seq,
       CASE guard.guarded_id WHEN name.id THEN 0 WHEN name.handler_id THEN 2 ELSE 1 END AS level
FROM app_name AS name
LEFT JOIN symbol AS handler ON handler.id = name.handler_id
CROSS JOIN app_guard AS guard ON guard.guarded_id IN (name.id, handler.id, handler.parent_id);

-- One row per declaration of a name, such as a route, a template or a setting. In a name that is
-- not `is_certain`, each … stands for a part that is only known at run time. `symbol_id` is what
-- its uses lead to, and `handler` is what it runs.
CREATE VIEW names AS
SELECT name.id, name.kind, name.key AS name, file.path, name.line, name.column,
       NOT name.has_holes AS is_certain, name.symbol_id,
       coalesce(handler.qualified_name, name.handler) AS handler, name.handler_id, name.rule
FROM app_name AS name
JOIN file ON file.id = name.file_id
LEFT JOIN symbol AS handler ON handler.id = name.handler_id;

-- One row per use of a name, and each declaration that it leads to. `name_id` is an id of `names`,
-- and is null if nothing declares the name. `user` is the symbol or the name that holds the use.
CREATE VIEW name_uses AS
SELECT use.kind, use.key AS name, file.path, use.line, use.column,
       use.source_id AS user_id, user.qualified_name AS user, link.name_id,
       iif(coalesce(link.is_possible, use.has_holes OR NOT use.is_certain), 'possible', 'certain')
           AS certainty,
       use.is_optional, use.rule
FROM app_use AS use
JOIN file ON file.id = use.file_id
LEFT JOIN app_link AS link ON link.file_id = use.file_id AND link.use_seq = use.seq
LEFT JOIN symbol AS user ON user.id = use.source_id;

-- One row per edge that a framework's rule made. `kind` is uses, runs, guard, call or reference.
-- Each end is an id of `symbols` or of `names`, and the source is null at the top level of a file.
CREATE VIEW links AS
SELECT use.kind, file.path, use.line, use.column,
       use.dependent_id AS source_id, source.qualified_name AS source,
       use.symbol_id AS target_id, target.qualified_name AS target,
       target_file.path AS target_path, target.line AS target_line, use.certainty, use.rule
FROM link_use AS use
JOIN file ON file.id = use.file_id
JOIN symbol AS target ON target.id = use.symbol_id
JOIN file AS target_file ON target_file.id = target.file_id
LEFT JOIN symbol AS source ON source.id = use.dependent_id;

-- Private: the names that a file has by its path, as a template or a page does.
CREATE VIEW whole_file_name AS
SELECT * FROM app_name WHERE line = 1 AND column IS NULL AND source_id IS NULL;

-- Private: one row per route and another name that its declaration gives to the same handler, such
-- as its URL name. The ids of a file's names lie within 2^20 of the file's first.
CREATE VIEW route_alias AS
SELECT route.id AS route_id, alias.id AS alias_id, alias.kind
FROM app_name AS route
CROSS JOIN app_name AS alias
    ON alias.id BETWEEN route.file_id << 20 AND ((route.file_id + 1) << 20) - 1
WHERE route.kind = 'route' AND alias.kind != 'route'
  AND alias.handler_id = route.handler_id AND alias.line = route.line;

-- Private: the view `symbols`, with the names too. A name has its own kind, such as route.
CREATE VIEW symbol_or_name AS
SELECT symbol.id, symbol.name, symbol.qualified_name,
       iif(symbol.kind = 'name', symbol.signature, symbol.kind) AS kind,
       file.path, symbol.line, symbol.end_line,
       symbol.signature || iif(symbol.kind = 'name', ' ' || symbol.name, '') AS signature,
       symbol.doc, symbol.parent_id
FROM symbol
JOIN file ON file.id = symbol.file_id;

-- One row per HTTP method and full path. `method` is ANY if the route takes them all. `handler` is
-- null for a function without a name. `guards` lists what runs first, and `id` is that of `names`.
CREATE VIEW routes AS
SELECT iif(name GLOB '[A-Z]*', substr(name, 1, instr(name, ' ') - 1), 'ANY') AS method,
       iif(name GLOB '[A-Z]*', substr(name, instr(name, ' ') + 1), name) AS route,
       path, line, handler, handler_id,
       (
           SELECT group_concat(written, ', ')
           FROM (SELECT written FROM name_guard WHERE name_id = names.id ORDER BY level, seq)
       ) AS guards,
       id, rule
FROM names
WHERE kind = 'route';

-- One row per place that emits on a channel or listens to it. `symbol` is the listener, or else the
-- function around the place.
CREATE VIEW channels AS
SELECT name.key AS channel, 'listens' AS role, file.path, name.line,
       listener.qualified_name AS symbol
FROM app_name AS name
JOIN file ON file.id = name.file_id
LEFT JOIN symbol AS listener ON listener.id = coalesce(name.handler_id, name.source_id)
WHERE name.kind = 'event'
UNION ALL
SELECT use.key, 'emits', file.path, use.line, emitter.qualified_name
FROM app_use AS use
JOIN file ON file.id = use.file_id
LEFT JOIN symbol AS emitter ON emitter.id = use.source_id
WHERE use.kind = 'event';
