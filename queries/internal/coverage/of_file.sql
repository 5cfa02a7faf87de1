-- The lines of the file at :path that did not run, as each measurement of that file has them. The
-- best comes first: a current one, and then a report's, since a trace sees only whole functions.
SELECT covered.digest = file.digest AS is_current, 0 AS is_by_function,
       covered.missed AS missed_lines
FROM covered_file AS covered
CROSS JOIN file ON file.path = covered.path
WHERE covered.path = :path

UNION ALL
SELECT * FROM (
    WITH RECURSIVE missed (line, end_line) AS (
        -- A function's first line runs when it is defined.
        SELECT min(symbol.line + 1, symbol.end_line), symbol.end_line
        FROM file
        CROSS JOIN symbol ON symbol.file_id = file.id
        WHERE file.path = :path AND symbol.kind IN ('function', 'method', 'property')
          AND symbol.id NOT IN (SELECT symbol_id FROM executed_symbols WHERE path = :path)
        UNION
        SELECT line + 1, end_line FROM missed WHERE line < end_line
    )
    SELECT max(observed.digest = file.digest), 1, (SELECT json_group_array(line) FROM missed)
    FROM observed_file AS observed
    CROSS JOIN file ON file.path = observed.path
    WHERE observed.path = :path
    GROUP BY observed.path
)
ORDER BY is_current DESC, is_by_function
LIMIT 1;
