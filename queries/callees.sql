-- List the calls that a symbol makes, those of what is nested in it included.
--
-- :symbol    symbol  A name, `Type.method`, `path::name` or `path:line`.
-- :external  flag    Also list calls that lead outside the repository.
--
-- row: {line} {name}[ -> {callee} {callee_path}:{callee_line}][ ({resolution:unless=resolved})]
-- empty: no calls but, perhaps, external ones
-- example: loom query callees checkout
WITH RECURSIVE nested (id) AS (
    SELECT :symbol
    UNION ALL
    SELECT child.id FROM nested JOIN symbol AS child ON child.parent_id = nested.id
)
SELECT c.path, c.line, c.name, c.caller, c.callee, c.callee_path, c.callee_line, c.resolution
FROM calls AS c
WHERE c.caller_id IN nested AND (:external OR c.resolution != 'external')
ORDER BY c.line, c.name, c.callee_path, c.callee_line;
