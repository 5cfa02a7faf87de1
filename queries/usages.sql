-- List every mention of a symbol: calls, references, imports and overriding methods.
--
-- Certain mentions come first, and then those that may mean the symbol. Use `callers` for the calls
-- alone, and `rename` for every line that a new name would touch.
--
-- :symbol  symbol  A name, `Type.method`, `path::name`, `path:line`, an import path or a package.
--
-- given: uses of :symbol
-- group: {path}
-- row: {line} {kind}[ in {user}][ (via {via})][ ({member})]: {source}
-- also: text
-- example: loom query usages Cart
WITH use AS (
    -- The name of a base is already listed as a reference.
    SELECT * FROM any_use WHERE symbol_id = :symbol AND kind != 'inherits'
    UNION ALL
    SELECT * FROM same_name_reference_use WHERE symbol_id = :symbol
),
usage AS (
    SELECT file.path, use.line, use.kind, user.qualified_name AS user, use.certainty,
           via.qualified_name AS via, use.column, use.end_column, NULL AS member
    FROM use
    CROSS JOIN file ON file.id = use.file_id
    LEFT JOIN symbol AS user ON user.id = use.dependent_id
    LEFT JOIN symbol AS via ON via.id = use.via_id
    UNION ALL
    SELECT value ->> 'path', value ->> 'line', value ->> 'kind', value ->> 'user',
           value ->> 'certainty', NULL, value ->> 'column', value ->> 'end_column',
           value ->> 'member'
    FROM json_each(:uses)
)
SELECT * FROM usage
ORDER BY certainty, via IS NULL, path, line, kind, user, via, column, member;
