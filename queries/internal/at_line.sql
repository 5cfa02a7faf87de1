-- The definition named on :line of :path, or else the innermost one around that line.
SELECT id, qualified_name, kind, path, line
FROM symbols
WHERE path = :path AND :line BETWEEN line AND end_line
ORDER BY line = :line DESC, iif(line = :line, line - end_line, end_line - line), parent_id IS NOT NULL, qualified_name
LIMIT 1;
