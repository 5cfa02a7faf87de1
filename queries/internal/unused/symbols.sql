-- The definitions of the files that are fully resolved, each after the one that holds it.
SELECT symbol.id, symbol.file_id, symbol.parent_id, symbol.name, symbol.qualified_name, symbol.kind,
       symbol.line, symbol.end_line, symbol.column, symbol.signature,
       symbol.is_exported, symbol.is_annotated, symbol.is_marked_test, symbol.is_unlisted
FROM symbol
JOIN file ON file.id = symbol.file_id
WHERE symbol.kind != 'name' AND file.grammar IN (SELECT key FROM grammar WHERE level = 'full')
ORDER BY file.path, length(symbol.qualified_name), symbol.line;
