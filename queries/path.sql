-- Show the shortest chain of calls from one symbol to another.
--
-- Each row is one call. A row marked `via` calls a method that the next symbol overrides, so that
-- step is possible and not certain. Calls that loom could not resolve are not followed. A chain may
-- pass through routes, guards, templates and jobs.
--
-- :from   symbols     Where the chain starts.
-- :to     symbols     Where it ends, which may be a package, a library's symbol or a name.
-- :depth  count = 12  The maximum number of calls in the chain.
--
-- given: uses of :to
-- row: {path}:{line} {caller} -> {callee}[ (via {via})][ ({link:unless=certain})]
-- empty: no chain of resolved calls leads there
-- example: loom query path checkout Cart.total
WITH RECURSIVE
outside_call AS MATERIALIZED (
    SELECT value ->> 'user_id' AS dependent_id, value ->> 'file_id' AS file_id,
           value ->> 'line' AS line, value ->> 'symbol' AS callee,
           value ->> 'certainty' AS certainty, value ->> 'rule' AS rule
    FROM json_each(:uses)
    WHERE value ->> 'kind' = 'uses'
       OR value ->> 'kind' = 'call' AND value ->> 'certainty' = 'certain'
),
-- The walk goes backwards from the end, since overrides are indexed in that direction. It follows
-- at most 50 steps, whatever the depth.
-- A row with `is_base` is a method that a reached one overrides. It is a row of its own so that
-- all its overrides share one visit to its callers.
walk (id, distance, is_base, module) AS (
    SELECT value, 0, FALSE, NULL FROM json_each(:to)
    UNION
    SELECT dependent_id, 1, FALSE, NULL
    FROM outside_call
    WHERE dependent_id IS NOT NULL AND :depth > 1
    UNION
    SELECT use.dependent_id, walk.distance + 1, FALSE, NULL
    FROM walk
    CROSS JOIN resolved_use AS use ON use.symbol_id = walk.id
    WHERE NOT walk.is_base
      AND use.kind = 'call'
      AND use.dependent_id IS NOT NULL
      AND walk.distance + 1 < min(:depth, 50)
    UNION
    SELECT use.dependent_id, walk.distance + 1, FALSE, NULL
    FROM walk
    CROSS JOIN control_link_use AS use ON use.symbol_id = walk.id
    WHERE NOT walk.is_base AND use.dependent_id IS NOT NULL AND walk.distance + 1 < min(:depth, 50)
    UNION
    SELECT override.overridden_id, walk.distance, TRUE, override.module
    FROM walk
    CROSS JOIN module_override AS override ON override.method_id = walk.id
    WHERE NOT walk.is_base
    UNION
    SELECT call.dependent_id, walk.distance + 1, FALSE, NULL
    FROM walk
    CROSS JOIN virtual_call AS call ON call.method_id = walk.id
    WHERE walk.is_base
      AND call.dependent_id IS NOT NULL
      AND walk.distance + 1 < min(:depth, 50)
      AND NOT EXISTS (
          SELECT 1 FROM unlinked_file WHERE project = walk.module AND file_id = call.file_id
      )
),
reached AS MATERIALIZED (
    SELECT id, min(distance) AS distance FROM walk WHERE NOT is_base GROUP BY id
),
-- The overrides of one method have the same possible callers, so the nearest stands for them all.
reached_override AS MATERIALIZED (
    SELECT reached.id, reached.distance, override.overridden_id, override.module,
           row_number() OVER (
               PARTITION BY override.overridden_id, override.module
               ORDER BY reached.distance, symbols.path, symbols.line
           ) AS rank
    FROM reached
    CROSS JOIN module_override AS override ON override.method_id = reached.id
    CROSS JOIN symbols ON symbols.id = reached.id
),
-- Each call of a reached symbol, with that symbol's distance from the end.
step AS (
    SELECT use.symbol_id, use.dependent_id, use.file_id, use.line, use.kind, use.certainty,
           use.via_id, use.rule, reached.distance
    FROM reached
    CROSS JOIN resolved_use AS use ON use.symbol_id = reached.id
    WHERE use.kind = 'call' AND use.rule IS NULL
    UNION ALL
    SELECT use.symbol_id, use.dependent_id, use.file_id, use.line, use.kind, use.certainty,
           use.via_id, use.rule, reached.distance
    FROM reached
    CROSS JOIN control_link_use AS use ON use.symbol_id = reached.id
    UNION ALL
    SELECT override.id, call.dependent_id, call.file_id, call.line, 'call', 'possible',
           override.overridden_id, NULL, override.distance
    FROM reached_override AS override
    CROSS JOIN virtual_call AS call ON call.method_id = override.overridden_id
    WHERE override.rank = 1 AND NOT EXISTS (
        SELECT 1 FROM unlinked_file WHERE project = override.module AND file_id = call.file_id
    )
),
named_step AS (
    SELECT step.dependent_id, step.file_id, step.line, callee.qualified_name AS callee,
           step.certainty, step.rule, step.distance, step.symbol_id, step.via_id,
           callee.path AS callee_path, callee.line AS callee_line
    FROM step
    CROSS JOIN symbol_or_name AS callee ON callee.id = step.symbol_id
    UNION ALL
    SELECT *, 0, NULL, NULL, NULL, NULL FROM outside_call
),
ranked_step AS (
    SELECT *,
           row_number() OVER (
               PARTITION BY dependent_id
               ORDER BY distance, certainty, line, callee_path, callee_line, callee
           ) AS rank
    FROM named_step
),
-- Each caller's one best step towards the end.
best_step AS MATERIALIZED (SELECT * FROM ranked_step WHERE rank = 1),
first_step AS (
    SELECT best_step.*
    FROM best_step
    JOIN file ON file.id = best_step.file_id
    WHERE best_step.dependent_id IN (SELECT value FROM json_each(:from)) AND :depth > 0
    ORDER BY best_step.distance, best_step.certainty, file.path, best_step.line
    LIMIT 1
),
chain AS (
    SELECT * FROM first_step
    UNION ALL
    SELECT best_step.*
    FROM chain
    JOIN best_step ON best_step.dependent_id = chain.symbol_id
    WHERE chain.distance > 0
)
SELECT row_number() OVER (ORDER BY chain.distance DESC) AS step, file.path, chain.line,
       caller.qualified_name AS caller, chain.callee, chain.callee_path, chain.callee_line,
       via.qualified_name AS via, iif(chain.rule IS NULL, NULL, chain.certainty) AS link, chain.rule
FROM chain
JOIN file ON file.id = chain.file_id
JOIN symbol AS caller ON caller.id = chain.dependent_id
LEFT JOIN symbol AS via ON via.id = chain.via_id
ORDER BY chain.distance DESC;
