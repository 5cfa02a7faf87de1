-- List the files that depend on a file or folder.
--
-- A file depends on another if it imports it, or uses one of its symbols by any route,
-- such as a re-export.
--
-- :path   path       A file or folder.
-- :depth  count = 1  The greatest distance.
--
-- group: distance {distance}
-- row: {path}:{line} {kind} {target_path}
-- empty: no other file depends on it
-- example: loom query dependents shop/cart.py
WITH RECURSIVE
walk (file_id, distance) AS (
    SELECT id, 0 FROM file WHERE within(path, :path)
    UNION
    SELECT i.file_id, walk.distance + 1
    FROM walk CROSS JOIN import AS i ON i.target_id = walk.file_id
    WHERE walk.distance + 1 < min(:depth, 50)
    UNION
    SELECT u.file_id, walk.distance + 1
    FROM walk CROSS JOIN symbol AS s ON s.file_id = walk.file_id CROSS JOIN resolved_use AS u ON u.symbol_id = s.id
    WHERE walk.distance + 1 < min(:depth, 50)
),
nearest AS MATERIALIZED (
    SELECT file_id, min(distance) AS distance FROM walk GROUP BY file_id
),
link (file_id, line, kind, target_id, distance) AS (
    SELECT i.file_id, i.line, 'imports', n.file_id, n.distance + 1
    FROM nearest AS n CROSS JOIN import AS i ON i.target_id = n.file_id
    UNION ALL
    SELECT u.file_id, u.line, 'uses', n.file_id, n.distance + 1
    FROM nearest AS n CROSS JOIN symbol AS s ON s.file_id = n.file_id CROSS JOIN resolved_use AS u ON u.symbol_id = s.id
),
ranked AS (
    SELECT link.distance, f.path, link.line, link.kind, target.path AS target_path,
           row_number() OVER (PARTITION BY link.file_id ORDER BY link.distance, link.kind, link.line, target.path) AS rank
    FROM link
    CROSS JOIN file AS f ON f.id = link.file_id
    CROSS JOIN file AS target ON target.id = link.target_id
    WHERE NOT within(f.path, :path)
)
SELECT distance, path, line, kind, target_path
FROM ranked
WHERE rank = 1 AND :depth > 0
ORDER BY distance, path;
