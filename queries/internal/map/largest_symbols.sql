-- The largest definitions at the top of the file at a :path.
SELECT s.name
FROM file AS f
CROSS JOIN symbol AS s ON s.file_id = f.id
WHERE f.path = :path AND s.parent_id IS NULL AND NOT s.is_unlisted
ORDER BY s.end_line - s.line DESC, s.line, s.name
LIMIT 3;
