-- The library symbols that have one of some :paths, lie inside one, or are in the :package.
SELECT id, path, package, dialect
FROM library_symbol AS symbol
WHERE package = :package OR EXISTS (
    SELECT 1 FROM json_each(:paths)
    WHERE substr(symbol.path || '.', 1, length(value) + 1) IN (value || '.', value || '/')
      -- `lodash.get` is also a package of its own, and no member of `lodash`.
      AND NOT coalesce(length(symbol.package) > length(value) AND symbol.dialect = 'javascript', 0)
)
ORDER BY length(path), path, dialect, package;
