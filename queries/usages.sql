-- List every mention of a symbol: calls, references, imports, overrides and frameworks' links.
--
-- Certain mentions come first, and then those that may mean the symbol. Use `callers` for the calls
-- alone, and `rename` for every line that a new name would touch.
--
-- :symbol  symbol  A symbol, `path:line`, an import path, a package, or a name such as a route.
--
-- given: uses of :symbol
-- group: {path}
-- row: {line} {kind}[ in {user}][ (via {via})][ ({member})][: {source}]
-- also: text
-- example: loom query usages Cart
WITH
found AS MATERIALIZED (
    -- The name of a base is already listed as a reference.
    SELECT * FROM any_use WHERE symbol_id = :symbol AND kind != 'inherits'
    UNION ALL
    SELECT * FROM same_name_reference_use WHERE symbol_id = :symbol
),
-- One mention may make many links, such as a route and its name, and be a reference besides.
ranked AS (
    SELECT found.*,
           row_number() OVER (
               PARTITION BY found.file_id, found.line
               ORDER BY found.certainty, found.rule IS NOT NULL, name.kind IS 'url', found.kind,
                        name.key, found.column, found.rule
           ) AS rank,
           max(found.rule IS NOT NULL AND found.certainty = 'certain')
               OVER (PARTITION BY found.file_id, found.line) AS is_line_linked
    FROM found
    LEFT JOIN app_name AS name ON name.id = found.dependent_id
    -- A guard is not mentioned by each route that it guards.
    WHERE found.kind != 'guard' OR name.id IS NULL
),
use AS (
    SELECT * FROM ranked
    WHERE rank = 1 OR rule IS NULL AND (certainty != 'possible' OR NOT is_line_linked)
),
usage AS (
    SELECT file.path, use.line, use.kind, user.qualified_name AS user, use.certainty,
           via.qualified_name AS via, use.column, use.end_column, NULL AS member, use.rule
    FROM use
    CROSS JOIN file ON file.id = use.file_id
    LEFT JOIN symbol AS user ON user.id = use.dependent_id
    LEFT JOIN symbol AS via ON via.id = use.via_id
    UNION ALL
    SELECT value ->> 'path', value ->> 'line', value ->> 'kind', value ->> 'user',
           value ->> 'certainty', NULL, value ->> 'column', value ->> 'end_column',
           value ->> 'member', value ->> 'rule'
    FROM json_each(:uses)
)
SELECT * FROM usage
ORDER BY certainty, via IS NULL, path, line, kind, user, via, column, member, rule;
