-- The library symbols that share a module with a :path, those of the longest such module first.
WITH module AS (
    SELECT DISTINCT coalesce(package, substr(path, 1, instr(path || '.', '.') - 1)) AS path
    FROM library_symbol
)
SELECT symbol.id, symbol.path, symbol.package, symbol.dialect
FROM module
CROSS JOIN library_symbol AS symbol
    ON substr(symbol.path || '.', 1, length(module.path) + 1)
       IN (module.path || '.', module.path || '/')
WHERE substr(:path, 1, length(module.path) + 1) IN (module.path || '.', module.path || '/')
   OR 'node:' || substr(:path, 1, instr(:path, '.') - 1) = module.path
GROUP BY symbol.id
ORDER BY max(length(module.path)) DESC, symbol.path, symbol.dialect, symbol.package;
