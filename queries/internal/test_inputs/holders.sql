-- The code that holds some :lines. A node is a symbol's id, or a file's id negated.
WITH held AS MATERIALIZED (
    SELECT file_id, is_doubtful, (
        SELECT s.id FROM symbol AS s
        WHERE s.file_id = place.file_id AND place.line BETWEEN s.line AND s.end_line
          AND (NOT s.is_unlisted OR s.kind IN ('test', 'suite', 'hook'))
        -- `self.rates = load(…)` defines a field, but it is the method around it that loads.
        ORDER BY s.kind IN ('function', 'method', 'property') DESC, s.line DESC, s.end_line
        LIMIT 1
    ) AS symbol_id
    FROM (
        SELECT value ->> 'file_id' AS file_id, value ->> 'line' AS line,
               value ->> 'is_doubtful' AS is_doubtful
        FROM json_each(:lines)
    ) AS place
)
SELECT coalesce(symbol_id, -file_id) AS node, is_doubtful FROM held

-- What the top level of a file loads may reach any symbol in it.
UNION
SELECT s.id, 1
FROM (SELECT DISTINCT file_id FROM held WHERE symbol_id IS NULL) AS loading
CROSS JOIN symbol AS s ON s.file_id = loading.file_id;
