-- The definitions called :name.
SELECT id, qualified_name, kind, path, line,
       (SELECT is_unlisted FROM symbol WHERE symbol.id = symbols.id) AS is_unlisted
FROM symbols
WHERE name = :name
ORDER BY path, line, qualified_name;
