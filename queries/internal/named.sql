-- The definitions called :name.
SELECT id, qualified_name, kind, path, line
FROM symbols
WHERE name = :name
ORDER BY path, line, qualified_name;
