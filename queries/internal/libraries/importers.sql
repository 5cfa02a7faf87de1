-- The files from which to look for an installed :path. Each project may have its own libraries, so
-- there is one file for each dialect and top folder. Those that import its package are preferred.
WITH
importer AS (
    SELECT import.file_id
    FROM library_symbol AS module
    CROSS JOIN import ON import.library_symbol_id = module.id
    WHERE instr(:path, coalesce(module.package, module.path)) = 1
),
candidate AS (
    SELECT path, dialect, id IN importer AS is_importer,
           substr(path, 1, instr(path, '/')) AS top_folder
    FROM file
    WHERE dialect IN (SELECT value FROM json_each(:dialects))
),
ranked AS (
    SELECT path, is_importer,
           row_number() OVER (
               PARTITION BY dialect, top_folder ORDER BY is_importer DESC, path
           ) AS rank
    FROM candidate
)
SELECT path FROM ranked WHERE rank = 1 ORDER BY is_importer DESC, path LIMIT 24;
