-- The places at which a framework finds the symbol with an :id by its name, or a method that must
-- keep the same name. `key` is that of the route or other name that runs it.
WITH RECURSIVE
family (id) AS (
    SELECT :id
    UNION
    SELECT overridden_id FROM family JOIN overrides ON method_id = family.id
    UNION
    SELECT method_id FROM family JOIN overrides ON overridden_id = family.id
),
place AS (
    SELECT use.file_id, use.line, use.column, use.certainty, source.key
    FROM family
    CROSS JOIN symbol ON symbol.id = family.id
    CROSS JOIN link_use AS use ON use.symbol_id = symbol.id
    LEFT JOIN app_name AS source ON source.id = use.dependent_id AND use.kind IN ('runs', 'guard')
    WHERE CASE use.kind
        -- A name that is written apart from the symbol's own does not change with it.
        WHEN 'uses' THEN EXISTS (
            SELECT 1 FROM app_name
            WHERE symbol_id = symbol.id AND symbol_id != id
              AND (key = symbol.name OR NOT may_repeat)
              AND (column IS NULL OR (line, column) = (symbol.line, symbol.column))
        )
        -- A decorator holds its function, whatever that is called.
        WHEN 'runs' THEN NOT (symbol.is_annotated AND use.file_id = symbol.file_id)
        WHEN 'guard' THEN source.id IS NULL AND use.column IS NOT NULL
        ELSE TRUE
    END
)
SELECT file.path, place.line, place.column, place.certainty, place.key
FROM place
CROSS JOIN file ON file.id = place.file_id
ORDER BY file.path, place.line, place.column;
