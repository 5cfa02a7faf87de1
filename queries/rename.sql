-- List every line that renaming or deleting a symbol would touch.
--
-- For a method, this includes the methods that it overrides and those that override it, since they
-- must keep the same name. Uses that could not be resolved are listed as possible, and so is the
-- name in strings, comments and other files. To make the change, run `loom rename`.
--
-- Unlike `usages`, it also lists the definitions, and it lists each line only once.
--
-- :symbol  symbol  A name, `Type.method`, `path::name` or `path:line`.
--
-- given: mentions
-- group: {path}
-- row: {line} {kind}: {source}
-- example: loom query rename Cart.total
WITH RECURSIVE
renamed AS MATERIALIZED (SELECT * FROM symbol WHERE id = :symbol),
-- The symbols that must be renamed together: its prototypes, overloads and overrides.
family (id) AS (
    SELECT other.id
    FROM renamed
    CROSS JOIN symbol AS other ON other.name = renamed.name
    WHERE other.id = renamed.id
       OR (other.qualified_name = renamed.qualified_name AND (
           other.kind = 'prototype' OR (other.kind = 'overload' AND other.file_id = renamed.file_id)
       ))
    UNION
    SELECT overridden_id FROM family JOIN overrides ON method_id = family.id
    UNION
    SELECT method_id FROM family JOIN overrides ON overridden_id = family.id
),
-- The lines on which loom knows what the name means, even if that is another symbol.
understood_line AS (
    SELECT other.file_id, other.line
    FROM renamed
    CROSS JOIN symbol AS other ON other.name = renamed.name
    WHERE other.kind NOT IN ('section', 'name', 'test', 'suite', 'hook')
    UNION ALL
    SELECT edge.file_id, edge.line
    FROM renamed
    CROSS JOIN edge ON edge.name = renamed.name AND NOT edge.unknown AND NOT edge.is_possible
),
-- A line that is found in several ways is shown by the way with the lowest `rank`.
place (file_id, line, column, end_column, kind, certainty, rank) AS (
    SELECT file_id, line, column, column + length(name),
           iif(qualified_name = (SELECT qualified_name FROM renamed), 'definition', 'override'),
           'certain', 0
    FROM symbol
    WHERE id IN family

    UNION ALL
    SELECT use.file_id, use.line, use.column, use.end_column, use.kind, 'certain',
           iif(use.kind = 'call', 1, 2)
    FROM family
    CROSS JOIN resolved_use AS use ON use.symbol_id = family.id
    WHERE use.kind IN ('call', 'reference')

    UNION ALL
    SELECT use.file_id, use.line, use.column, use.end_column, use.kind, use.certainty,
           iif(use.certainty = 'certain', 3, 4)
    FROM family
    CROSS JOIN link_use AS use ON use.symbol_id = family.id
    WHERE use.kind != 'guard'

    UNION ALL
    SELECT file_id, line, column, end_column, 'call', 'possible', 5
    FROM same_name_use
    WHERE symbol_id = :symbol

    UNION ALL
    SELECT file_id, line, column, end_column, 'reference', 'possible', 6
    FROM same_name_reference_use
    WHERE symbol_id = :symbol

    -- Each mention is a path and a line.
    UNION ALL
    SELECT file.id, mention.value ->> 1, NULL, NULL, 'text', 'possible', 7
    FROM json_each(:mentions) AS mention
    CROSS JOIN file ON file.path = mention.value ->> 0
    WHERE (file.id, mention.value ->> 1) NOT IN understood_line
),
ranked_place AS (
    SELECT *, row_number() OVER (PARTITION BY file_id, line ORDER BY rank, column) AS number
    FROM place
)
SELECT file.path, line, kind, certainty, column, end_column
FROM ranked_place
CROSS JOIN file ON file.id = ranked_place.file_id
WHERE number = 1
ORDER BY certainty, kind = 'text', file.path, line;
