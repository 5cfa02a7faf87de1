-- List what a file, or each file in a folder, defines.
--
-- Each definition is shown by its line and signature, indented under the one that holds it. Use
-- `symbols` to find a definition by name, and `loom show` to read one.
--
-- :path  path  A file or folder.
--
-- group: {path}
-- row: {depth:indent}{line} {signature}
-- empty: nothing is defined there
-- example: loom query outline shop/cart.py
WITH RECURSIVE tree (id, depth) AS (
    SELECT symbol.id, 0
    FROM file
    CROSS JOIN symbol ON symbol.file_id = file.id
    WHERE within(file.path, :path) AND symbol.parent_id IS NULL AND NOT symbol.is_unlisted
    UNION ALL
    SELECT child.id, tree.depth + 1
    FROM tree
    JOIN symbol AS child ON child.parent_id = tree.id AND NOT child.is_unlisted
)
SELECT path, line, end_line, depth, kind, name, qualified_name, signature, doc, column, end_column
FROM tree
CROSS JOIN symbols ON symbols.id = tree.id
ORDER BY path, line, depth, qualified_name;
