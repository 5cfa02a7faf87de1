-- Where the symbol with this :id is.
SELECT f.path, s.qualified_name, s.line, s.end_line
FROM symbol AS s
JOIN file AS f ON f.id = s.file_id
WHERE s.id = :id;
