-- List the calls that a symbol makes.
--
-- The calls of everything nested in it are included, such as those of a class's methods. Calls
-- into libraries are listed only with `--external`. For the other direction, use `callers`.
--
-- :symbol    symbol  A name, `Type.method`, `path::name` or `path:line`.
-- :external  flag    Also list calls that lead outside the repository.
--
-- row: {line} {name}[ -> {callee} {callee_path}:{callee_line}][ ({resolution:unless=resolved})]
-- empty: no calls were found; calls into libraries are listed only with --external
-- example: loom query callees checkout
WITH RECURSIVE nested (id) AS (
    SELECT :symbol
    UNION ALL
    SELECT child.id FROM nested JOIN symbol AS child ON child.parent_id = nested.id
)
SELECT path, line, name, caller, callee, callee_path, callee_line, resolution, column, end_column
FROM calls
WHERE caller_id IN nested AND (:external OR resolution != 'external')
ORDER BY line, name, callee_path, callee_line, column;
