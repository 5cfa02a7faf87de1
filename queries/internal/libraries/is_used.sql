-- A row if some library symbol has this :path, whose last part is :name, or is in that package.
SELECT TRUE FROM library_symbol WHERE name = :name AND path = :path
UNION ALL
SELECT TRUE FROM library_symbol WHERE package = :path
LIMIT 1;
