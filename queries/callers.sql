-- List the places that call a symbol.
--
-- A call is certain if loom resolved it to the symbol, and observed if `loom trace` saw it happen.
-- It is listed as possible if it goes to a method that the symbol overrides, goes to the symbol's
-- variant for another platform, or has the symbol's name and could not be resolved.
--
-- A route calls its handler, and so, `via` the route, does each request for it.
--
-- Use `usages` to see mentions that are not calls too, and `impact` for the callers' callers.
--
-- :symbol  symbol  A symbol, `path:line`, an import path, a package, or a name such as a route.
--
-- given: uses of :symbol
-- group: {path}
-- row: {line}[ {caller}][ (via {via})][ ({member})]: {source}
-- cautions: caller
-- also: text
-- example: loom query callers Cart.total
-- example: loom query callers json.dumps
WITH
-- A route stands for its other names.
alias AS (
    SELECT alias_id
    FROM link_use AS runs
    CROSS JOIN route_alias ON route_id = runs.dependent_id
    WHERE runs.symbol_id = :symbol
),
call AS (
    SELECT path, line, caller, certainty, via, column, end_column, NULL AS member, rule
    FROM callers
    WHERE symbol_id = :symbol AND coalesce(caller_id, 0) NOT IN alias
      -- A possible call that a trace has confirmed is listed once, as observed.
      AND (certainty != 'possible' OR NOT EXISTS (
          SELECT 1 FROM observed_use AS observed
          WHERE observed.symbol_id = :symbol
            AND observed.dependent_id = callers.caller_id
            AND observed.line = callers.line
      ))
    UNION ALL
    SELECT request.path, request.line, request.source, request.certainty, request.target,
           request.column, NULL, NULL, request.rule
    FROM control_link_use AS runs
    CROSS JOIN links AS request ON request.target_id = runs.dependent_id
    WHERE runs.symbol_id = :symbol AND runs.kind = 'runs'
    UNION ALL
    SELECT value ->> 'path', value ->> 'line', value ->> 'user', value ->> 'certainty', NULL,
           value ->> 'column', value ->> 'end_column', value ->> 'member', value ->> 'rule'
    FROM json_each(:uses)
    WHERE value ->> 'kind' IN ('call', 'uses')
)
SELECT * FROM call
-- The order uses no ids, so that it is the same after a rebuild.
ORDER BY certainty, via IS NULL, path, line, caller, via, column, member, rule;
