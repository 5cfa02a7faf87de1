-- The symbol to rename.
SELECT symbol.id, symbol.name, symbol.qualified_name, symbol.kind, file.path, symbol.line,
       symbol.column
FROM symbol
JOIN file ON file.id = symbol.file_id
WHERE symbol.id = :id;
