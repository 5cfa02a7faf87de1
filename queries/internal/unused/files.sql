-- Every file, with what decides how its text is read.
SELECT file.id, file.path, coalesce(file.dialect, '') AS dialect, coalesce(file.lines, 1) AS lines,
       file.is_test, is_own(file.path) AS is_own, file.partial IS NOT NULL AS is_partial,
       coalesce(grammar.level = 'full', FALSE) AS is_resolved,
       file.skipped IS NULL OR file.skipped = 'too costly to parse' AS is_readable
FROM file
LEFT JOIN grammar ON grammar.key = file.grammar
ORDER BY file.path;
