-- Find definitions by name.
--
-- Exact matches come first, then names that start with the text, then those that hold it.
--
-- :text  text?  Part of a name or of `Type.method`, in any letter case.
-- :kind  text = ""  Only this kind, such as function, method or class.
-- :path  path = ""  Only this file or folder.
--
-- row: {path}:{line} {kind} {qualified_name}
-- empty: no definition matches
-- example: loom query symbols cart --kind class
SELECT s.name, s.qualified_name, s.kind, s.path, s.line, s.end_line, s.signature
FROM symbols AS s
WHERE (:text IS NULL OR instr(lower(CASE WHEN instr(:text, '.') THEN s.qualified_name ELSE s.name END), lower(:text)))
  AND (:kind IS NULL OR s.kind = lower(:kind))
  AND within(s.path, :path)
ORDER BY :text IN (s.name, s.qualified_name) DESC, lower(s.name) = lower(:text) DESC,
         instr(lower(s.name), lower(:text)) = 1 DESC, s.path, s.line, s.qualified_name;
