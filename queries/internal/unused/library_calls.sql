-- The lines that call something that is not known to be in the repository, with the column of the
-- first such call. The language's own tests of a value's type hand nothing over.
SELECT file_id, line, min(coalesce(column, 0)) AS column
FROM call_edge
WHERE target_id IS NULL AND name NOT IN ('isinstance', 'issubclass', 'cast', 'super')
  AND NOT (SELECT is_test FROM file WHERE id = file_id)
GROUP BY file_id, line;
