-- Find definitions by name.
--
-- Exact matches come first, then names that start with the text, and then names that contain it.
-- If you do not know any part of the name, describe the code to `loom search`.
--
-- :text  text?  Part of a name or of `Type.method`, in any letter case.
-- :kind  text = ""  Only this kind, such as function, method or class.
-- :path  path = ""  Only this file or folder.
--
-- row: {path}:{line} {kind} {qualified_name}
-- empty: no definition matches
-- example: loom query symbols cart --kind class
SELECT name, qualified_name, kind, path, line, end_line, signature, column, end_column
FROM symbols
-- A text with a dot is looked for in qualified names, such as `Cart.total`.
WHERE (:text IS NULL OR instr(lower(iif(instr(:text, '.'), qualified_name, name)), lower(:text)))
  AND (:kind IS NULL OR kind = lower(:kind))
  AND within(path, :path)
  -- The keys of objects are many, so only their exact names find them.
  AND (:text IN (name, qualified_name)
       OR NOT (SELECT is_unlisted FROM symbol WHERE symbol.id = symbols.id))
ORDER BY :text IN (name, qualified_name) DESC,
         lower(name) = lower(:text) DESC,
         instr(lower(name), lower(:text)) = 1 DESC,
         path, line, qualified_name;
