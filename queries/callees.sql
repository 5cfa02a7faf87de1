-- List the calls that a symbol makes.
--
-- The calls of everything nested in it are included, such as those of a class's methods, and so are
-- the routes that it requests, the templates that it renders and the jobs that it queues. Calls
-- into libraries are listed only with `--external`. For the other direction, use `callers`.
--
-- :symbol    symbol  A symbol, `path:line`, or a name such as a route or a template.
-- :external  flag    Also list calls that lead outside the repository.
--
-- row: {line} {name}[ -> {callee} {callee_path}:{callee_line}][ ({resolution:unless=resolved})]
-- empty: no calls were found; calls into libraries are listed only with --external
-- example: loom query callees checkout
WITH RECURSIVE nested (id) AS (
    SELECT :symbol
    UNION ALL
    SELECT child.id FROM nested JOIN symbol AS child ON child.parent_id = nested.id
),
call AS (
    SELECT path, line, name, caller, callee, callee_path, callee_line, resolution, column,
           end_column, NULL AS rule
    FROM calls
    WHERE caller_id IN nested AND (:external OR resolution != 'external')
    UNION ALL
    SELECT file.path, use.line, use.kind, caller.qualified_name, callee.qualified_name,
           callee.path, callee.line, iif(use.certainty = 'certain', 'resolved', use.certainty),
           use.column, NULL, use.rule
    FROM nested
    CROSS JOIN control_link_use AS use ON use.dependent_id = nested.id
    CROSS JOIN symbol AS caller ON caller.id = nested.id
    CROSS JOIN symbol_or_name AS callee ON callee.id = use.symbol_id
    CROSS JOIN file ON file.id = use.file_id
)
SELECT * FROM call ORDER BY line, name, callee_path, callee_line, column, callee;
