-- List the files that depend on a file, a folder, a package, a library's symbol or a name.
--
-- A file depends on another if it imports it or uses one of its symbols, even through a re-export.
-- Each file is listed once, with the first line that shows this. Use `impact` to get symbols
-- rather than files, and `imports` for the other direction.
--
-- :path   path       A file, a folder, a package, an import path, or a name such as a route.
-- :depth  count = 1  How many steps to follow.
--
-- given: uses of :path
-- group: distance {distance}
-- row: {path}:{line} {kind}[ {target_path}][ {symbol}]
-- empty: no other file depends on it
-- example: loom query dependents shop/cart.py
WITH RECURSIVE
outside_use AS MATERIALIZED (
    SELECT value ->> 'file_id' AS file_id, value ->> 'line' AS line, value ->> 'symbol' AS symbol,
           iif(value ->> 'kind' = 'import', 'imports', 'uses') AS kind
    FROM json_each(:uses)
    WHERE value ->> 'certainty' = 'certain' AND value ->> 'kind' != 'declaration'
),
-- The files whose dependents are wanted. At most 50 steps are followed, whatever the depth.
walk (file_id, distance) AS (
    SELECT id, 0 FROM file WHERE :path IS NOT NULL AND within(path, :path)
    UNION
    SELECT file_id, 1 FROM outside_use WHERE :depth > 1
    UNION
    SELECT import.file_id, walk.distance + 1
    FROM walk
    CROSS JOIN import ON import.target_id = walk.file_id
    WHERE walk.distance + 1 < min(:depth, 50)
    UNION
    SELECT use.file_id, walk.distance + 1
    FROM walk
    CROSS JOIN symbol ON symbol.file_id = walk.file_id
    CROSS JOIN resolved_use AS use ON use.symbol_id = symbol.id
    WHERE walk.distance + 1 < min(:depth, 50)
),
reached AS MATERIALIZED (
    SELECT file_id, min(distance) AS distance FROM walk GROUP BY file_id
),
dependency (file_id, line, kind, target_id, symbol, distance) AS (
    SELECT file_id, line, kind, NULL, symbol, 1 FROM outside_use
    UNION ALL
    SELECT import.file_id, import.line, 'imports', reached.file_id, NULL, reached.distance + 1
    FROM reached
    CROSS JOIN import ON import.target_id = reached.file_id
    UNION ALL
    SELECT use.file_id, use.line, 'uses', reached.file_id, NULL, reached.distance + 1
    FROM reached
    CROSS JOIN symbol ON symbol.file_id = reached.file_id
    CROSS JOIN resolved_use AS use ON use.symbol_id = symbol.id
),
-- Each dependent file keeps one row: the nearest, then an import, then the first.
ranked AS (
    SELECT dependency.distance, file.path, dependency.line, dependency.kind,
           target.path AS target_path, dependency.symbol,
           row_number() OVER (
               PARTITION BY dependency.file_id
               ORDER BY dependency.distance, dependency.kind, dependency.line, target.path,
                        dependency.symbol
           ) AS rank
    FROM dependency
    CROSS JOIN file ON file.id = dependency.file_id
    LEFT JOIN file AS target ON target.id = dependency.target_id
    WHERE :path IS NULL OR NOT within(file.path, :path)
)
SELECT distance, path, line, kind, target_path, symbol
FROM ranked
WHERE rank = 1 AND :depth > 0
ORDER BY distance, path;
