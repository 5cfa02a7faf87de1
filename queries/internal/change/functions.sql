-- The functions of at least so many :lines, with or without those of :tests.
SELECT f.path, s.name, s.qualified_name, s.kind, s.line, s.end_line, s.body
FROM file AS f
CROSS JOIN outer_function AS s ON s.file_id = f.id
WHERE is_own(f.path) AND s.end_line - s.line + 1 >= :lines AND (:tests OR NOT EXISTS (SELECT 1 FROM test_symbol WHERE id = s.id))
ORDER BY f.path, s.line;
