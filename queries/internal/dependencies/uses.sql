-- Every use of a name in a dependency. `node` is its user, as the search for tests names it.
SELECT symbol.dialect, symbol.package, symbol.path AS symbol, use.kind, file.path, use.line,
       coalesce(use.dependent_id, -file.id) AS node,
       use.kind = 'import' AND EXISTS (
           SELECT 1 FROM import
           WHERE import.file_id = use.file_id AND import.line = use.line AND import.eager
       ) AS is_eager_import
FROM library_use AS use
JOIN library_symbol AS symbol ON symbol.id = use.library_symbol_id
JOIN file ON file.id = use.file_id
WHERE symbol.package IS NOT NULL
ORDER BY file.path, use.line, use.kind != 'import', symbol.path;
