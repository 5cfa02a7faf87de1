-- The symbols that have appeared since anchors were last settled.
SELECT f.path, s.name, s.qualified_name, s.kind, s.line, s.end_line, s.body
FROM new_symbol AS n
CROSS JOIN symbol AS s ON s.id = n.id AND NOT s.is_unlisted
CROSS JOIN file AS f ON f.id = s.file_id
ORDER BY f.path, s.line;
