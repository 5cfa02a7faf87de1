-- The tests and suites of the file at :path that are blocks with a title.
SELECT s.id, s.parent_id, s.name AS title, s.qualified_name AS full_title, s.line,
       s.kind = 'suite' AS is_suite, s.has_computed_title
FROM file AS f
CROSS JOIN symbol AS s ON s.file_id = f.id
WHERE f.path = :path AND s.kind IN ('test', 'suite')
ORDER BY s.line, length(s.qualified_name), s.qualified_name;
