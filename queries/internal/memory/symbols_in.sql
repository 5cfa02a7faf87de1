-- The symbols of the file at :path.
SELECT f.path, s.name, s.qualified_name, s.kind, s.line, s.end_line, s.body
FROM file AS f CROSS JOIN symbol AS s ON s.file_id = f.id
WHERE f.path = :path AND NOT s.is_unlisted
ORDER BY s.line, s.qualified_name;
