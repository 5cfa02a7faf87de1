-- List every mention of a symbol: calls, references, imports and overriding methods.
--
-- Certain mentions come first, and then those that may mean the symbol. Use `callers` for the calls
-- alone, and `rename` for every line that a new name would touch.
--
-- :symbol  symbol  A name, `Type.method`, `path::name` or `path:line`.
--
-- group: {path}
-- row: {line} {kind}[ in {user}][ (via {via})]: {source}
-- also: text
-- example: loom query usages Cart
WITH use AS (
    -- The name of a base is already listed as a reference.
    SELECT * FROM any_use WHERE symbol_id = :symbol AND kind != 'inherits'
    UNION ALL
    SELECT * FROM same_name_reference_use WHERE symbol_id = :symbol
)
SELECT file.path, use.line, use.kind, user.qualified_name AS user, use.certainty,
       via.qualified_name AS via, use.column, use.end_column
FROM use
CROSS JOIN file ON file.id = use.file_id
LEFT JOIN symbol AS user ON user.id = use.dependent_id
LEFT JOIN symbol AS via ON via.id = use.via_id
ORDER BY use.certainty, use.via_id IS NULL, file.path, use.line, use.kind,
         user.qualified_name, via.qualified_name, use.column;
