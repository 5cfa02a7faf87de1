-- The path and the key of each name that is declared in some :hunks, or that runs one of some
-- :symbols. A hunk is [path, first line, line after the last].
SELECT file.path, symbol.name
FROM json_each(:hunks) AS hunk
CROSS JOIN file ON file.path = hunk.value ->> 0
CROSS JOIN symbol
    -- A file's names have the upper half of its ids.
    ON symbol.id BETWEEN (file.id << 20) + (1 << 19) AND (file.id << 20) + (1 << 20) - 1
WHERE symbol.line < hunk.value ->> 2 AND symbol.end_line >= hunk.value ->> 1
UNION
SELECT names.path, names.name
FROM json_each(:symbols) AS changed
CROSS JOIN symbols
    ON symbols.path = changed.value ->> 'path' AND symbols.qualified_name = changed.value ->> 'name'
CROSS JOIN link_use AS use ON use.symbol_id = symbols.id AND use.kind = 'runs'
CROSS JOIN names ON names.id = use.dependent_id;
