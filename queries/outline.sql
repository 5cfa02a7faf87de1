-- List what a file, or each file in a folder, defines.
--
-- :path  path  A file or folder.
--
-- group: {path}
-- row: {depth:indent}{line} {signature}
-- empty: nothing is defined there
-- example: loom query outline shop/cart.py
WITH RECURSIVE tree (id, depth) AS (
    SELECT s.id, 0
    FROM file AS f
    CROSS JOIN symbol AS s ON s.file_id = f.id
    WHERE within(f.path, :path) AND s.parent_id IS NULL
    UNION ALL
    SELECT child.id, tree.depth + 1
    FROM tree
    JOIN symbol AS child ON child.parent_id = tree.id
)
SELECT s.path, s.line, s.end_line, tree.depth, s.kind, s.name, s.qualified_name, s.signature, s.doc
FROM tree
CROSS JOIN symbols AS s ON s.id = tree.id
ORDER BY s.path, s.line, tree.depth, s.qualified_name;
