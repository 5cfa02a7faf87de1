-- List what a change to a symbol or a file may affect, nearest first.
--
-- Each row is one dependent, with the use that leads to it. Changing a type counts as changing its
-- members. Whatever depends on a dependent is listed too, up to `--depth` steps. An unresolved call
-- that has the same name is listed at distance 1, and is not followed. A route or a template is a
-- step of its own.
--
-- Use `callers` or `usages` for every direct use, and `dependents` for whole files.
--
-- :target  target     A symbol, a file, a folder, a package, a library's symbol or a name.
-- :depth   count = 3  How many steps to follow.
--
-- given: uses of :target
-- group: distance {distance}
-- row: {path}:{line}[ {dependent}] ({kind} {symbol}[ via {via}])[, which handles {route}]
-- cautions: dependent
-- also: text
-- example: loom query impact Cart.total
-- example: loom query impact shop/cart.py --depth 1
WITH RECURSIVE
-- A chain of uses is as doubtful as its most doubtful step.
doubt (level, certainty) AS (VALUES (0, 'certain'), (1, 'observed'), (2, 'possible')),
possible AS (SELECT level FROM doubt WHERE certainty = 'possible'),

-- The target is a symbol's id or a path.
changed (id) AS (
    SELECT :target WHERE typeof(:target) = 'integer'
    UNION
    SELECT symbol.id
    FROM file
    CROSS JOIN symbol ON symbol.file_id = file.id
    WHERE typeof(:target) = 'text' AND within(file.path, :target)
    UNION
    SELECT child.id FROM changed JOIN symbol AS child ON child.parent_id = changed.id
),

-- Or else it is a name, or is outside the repository, and only its uses are known.
outside_use AS MATERIALIZED (
    SELECT value ->> 'user_id' AS dependent_id, value ->> 'file_id' AS file_id,
           value ->> 'line' AS line, value ->> 'kind' AS kind, value ->> 'certainty' AS certainty,
           value ->> 'symbol' AS symbol, value ->> 'rule' AS rule
    FROM json_each(:uses)
    WHERE value ->> 'kind' != 'declaration'
),

-- The symbols whose dependents are wanted. At most 50 steps are followed, whatever the depth.
-- A row with `is_base` is a method that a reached one overrides. It is a row of its own so that
-- all its overrides share one visit to its callers.
walk (id, distance, doubt, is_base, module) AS (
    SELECT id, 0, 0, FALSE, NULL FROM changed
    UNION
    SELECT dependent_id, 1, doubt.level, FALSE, NULL
    FROM outside_use
    CROSS JOIN doubt USING (certainty)
    WHERE (certainty = 'certain' OR rule IS NOT NULL) AND dependent_id IS NOT NULL AND :depth > 1
    UNION
    -- SQLite uses no index through a union that is joined to a recursive table, but it does
    -- inside this subquery.
    SELECT dependent.id, walk.distance + 1, max(walk.doubt, doubt.level), FALSE, NULL
    FROM walk
    CROSS JOIN doubt ON doubt.certainty != 'possible'
    CROSS JOIN symbol AS dependent ON dependent.id IN (
        SELECT dependent_id FROM direct_use
        WHERE symbol_id = walk.id AND certainty = doubt.certainty
    )
    WHERE NOT walk.is_base AND walk.distance + 1 < min(:depth, 50)
    UNION
    SELECT use.dependent_id, walk.distance + 1, (SELECT level FROM possible), FALSE, NULL
    FROM walk
    CROSS JOIN link_use AS use ON use.symbol_id = walk.id AND use.certainty = 'possible'
    WHERE NOT walk.is_base AND walk.distance + 1 < min(:depth, 50) AND use.dependent_id IS NOT NULL
    UNION
    SELECT override.overridden_id, walk.distance, (SELECT level FROM possible), TRUE,
           override.module
    FROM walk
    CROSS JOIN module_override AS override ON override.method_id = walk.id
    WHERE NOT walk.is_base
    UNION
    SELECT call.dependent_id, walk.distance + 1, walk.doubt, FALSE, NULL
    FROM walk
    CROSS JOIN virtual_call AS call ON call.method_id = walk.id
    WHERE walk.is_base
      AND walk.distance + 1 < min(:depth, 50)
      AND call.dependent_id IS NOT NULL
      AND NOT EXISTS (
          SELECT 1 FROM unlinked_file WHERE project = walk.module AND file_id = call.file_id
      )
),
reached AS MATERIALIZED (
    SELECT id, doubt, min(distance) AS distance FROM walk WHERE NOT is_base GROUP BY id, doubt
),

-- The overrides of one method have the same possible callers, so the nearest stands for them all.
reached_override AS MATERIALIZED (
    SELECT reached.id, reached.distance, override.overridden_id, override.module,
           row_number() OVER (
               PARTITION BY override.overridden_id, override.module
               ORDER BY reached.distance, symbol.qualified_name
           ) AS rank
    FROM reached
    CROSS JOIN module_override AS override ON override.method_id = reached.id
    CROSS JOIN symbol ON symbol.id = reached.id
),
-- So do the definitions of one name. SQLite takes `id` from the row that has the minimum.
changed_name AS MATERIALIZED (
    SELECT symbol.id, min(symbol.qualified_name)
    FROM changed
    CROSS JOIN symbol ON symbol.id = changed.id
    CROSS JOIN file ON file.id = symbol.file_id
    GROUP BY symbol.name, symbol.kind, file.dialect,
             (SELECT project FROM file_project WHERE file_id = file.id)
),

-- Each use of a reached symbol, with the distance and the doubt of that symbol.
reached_use AS (
    SELECT use.symbol_id, use.dependent_id, use.file_id, use.line, use.kind, use.certainty,
           use.via_id, use.rule, reached.distance, reached.doubt
    FROM reached
    CROSS JOIN direct_use AS use ON use.symbol_id = reached.id
    UNION ALL
    SELECT override.id, call.dependent_id, call.file_id, call.line, 'call', 'possible',
           override.overridden_id, NULL, override.distance, 0
    FROM reached_override AS override
    CROSS JOIN virtual_call AS call ON call.method_id = override.overridden_id
    WHERE override.rank = 1 AND NOT EXISTS (
        SELECT 1 FROM unlinked_file WHERE project = override.module AND file_id = call.file_id
    )
    UNION ALL
    SELECT use.symbol_id, use.dependent_id, use.file_id, use.line, use.kind, use.certainty,
           use.via_id, NULL, 0, 0
    FROM changed_name
    CROSS JOIN same_name_use AS use ON use.symbol_id = changed_name.id
    UNION ALL
    -- A method that is read, as a selector reads a store's action, is there to be called.
    SELECT use.symbol_id, use.dependent_id, use.file_id, use.line, use.kind, use.certainty,
           use.via_id, NULL, 0, 0
    FROM changed_name
    CROSS JOIN symbol ON symbol.id = changed_name.id AND symbol.kind = 'method'
    CROSS JOIN same_name_reference_use AS use ON use.symbol_id = changed_name.id
),
named_use AS (
    -- The blocks of a test file count as one dependent. `tests` lists them singly.
    SELECT (
               SELECT id FROM symbol AS dependent
               WHERE id = use.dependent_id AND dependent.kind NOT IN ('test', 'suite', 'hook')
           ) AS dependent_id,
           use.file_id, use.line, use.kind, use.certainty,
           symbol.qualified_name AS symbol, use.rule, use.via_id, use.distance, use.doubt
    FROM reached_use AS use
    CROSS JOIN symbol ON symbol.id = use.symbol_id
    UNION ALL
    SELECT *, NULL, 0, 0 FROM outside_use
),
-- Each dependent keeps one use: the surest, then the nearest, then the first.
ranked AS (
    SELECT use.dependent_id, use.line, use.kind, use.via_id, file.path, use.symbol, use.rule,
           use.distance + 1 AS distance,
           max(use.doubt, doubt.level) AS doubt,
           row_number() OVER (
               PARTITION BY use.dependent_id, iif(use.dependent_id IS NULL, use.file_id, NULL)
               ORDER BY max(use.doubt, doubt.level), use.distance, use.kind, file.path, use.line,
                        use.symbol, use.rule
           ) AS rank
    FROM named_use AS use
    CROSS JOIN doubt USING (certainty)
    CROSS JOIN file ON file.id = use.file_id
    WHERE (use.dependent_id IS NULL OR use.dependent_id NOT IN changed)
      AND NOT (typeof(:target) = 'text' AND within(file.path, :target))
),
handler AS (
    SELECT handler_id AS id, min(method || ' ' || route) AS route FROM routes GROUP BY handler_id
)
SELECT ranked.distance, ranked.path, ranked.line, dependent.qualified_name AS dependent,
       ranked.kind, ranked.symbol, via.qualified_name AS via, handler.route,
       (SELECT certainty FROM doubt WHERE level = ranked.doubt) AS certainty, ranked.rule
FROM ranked
LEFT JOIN symbol AS dependent ON dependent.id = ranked.dependent_id
LEFT JOIN handler ON handler.id = ranked.dependent_id
LEFT JOIN symbol AS via ON via.id = ranked.via_id
WHERE ranked.rank = 1 AND :depth > 0
ORDER BY ranked.doubt, ranked.distance, ranked.path, ranked.line, dependent.qualified_name;
