-- The symbols whose body is one of :bodies.
SELECT f.path, s.name, s.qualified_name, s.kind, s.line, s.end_line, s.body
FROM symbol AS s CROSS JOIN file AS f ON f.id = s.file_id
WHERE s.body IN (SELECT value FROM json_each(:bodies)) AND NOT s.is_unlisted;
