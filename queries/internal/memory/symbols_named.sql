-- The symbols called :name.
SELECT f.path, s.name, s.qualified_name, s.kind, s.line, s.end_line, s.body
FROM symbol AS s CROSS JOIN file AS f ON f.id = s.file_id
WHERE s.name = :name AND s.kind NOT IN ('overload', 'prototype') AND NOT s.is_unlisted;
