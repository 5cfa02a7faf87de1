-- The definition named on :line of :path, or else the innermost one around that line.
SELECT id, qualified_name, kind, path, line
FROM symbols
WHERE path = :path AND :line BETWEEN line AND end_line
  AND NOT (SELECT is_unlisted FROM symbol WHERE symbol.id = symbols.id)
ORDER BY line = :line DESC,
         -- The longest of those that start on the line, or the shortest of those around it.
         iif(line = :line, line - end_line, end_line - line),
         parent_id IS NOT NULL,
         qualified_name
LIMIT 1;
