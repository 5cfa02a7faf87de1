-- The files that use what the :change edits, and are neither part of it nor among the paths that were :read.
SELECT 'CHECK' AS level, 'unread' AS kind, f.path, min(u.line) AS line,
       format('uses %s, and this session has not read it', s.qualified_name) AS message
FROM json_each(:change, '$.symbols') AS c
CROSS JOIN symbols AS s ON s.path = c.value ->> 'path' AND s.qualified_name = c.value ->> 'name'
CROSS JOIN resolved_use AS u ON u.symbol_id = s.id
CROSS JOIN file AS f ON f.id = u.file_id
WHERE u.kind != 'reference' AND NOT f.is_test
  AND f.path NOT IN (SELECT value FROM json_each(:read))
  AND f.path NOT IN (SELECT value ->> 'path' FROM json_each(:change, '$.files'))
GROUP BY f.path
ORDER BY count(*) DESC, f.path
LIMIT 10;
