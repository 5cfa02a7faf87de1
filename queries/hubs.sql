-- List the symbols that the most places call.
--
-- :path   path = ""  Only symbols in this file or folder.
-- :tests  flag       Count calls from tests too.
-- :limit  count = 20
--
-- row: {path}:{line} {qualified_name}: {callers} callers in {files} files
-- empty: no call is resolved
-- example: loom query hubs --limit 5
WITH counted AS (
    SELECT u.symbol_id, count(DISTINCT coalesce(u.dependent_id, -u.file_id)) AS callers, count(DISTINCT u.file_id) AS files
    FROM resolved_use AS u
    JOIN file AS f ON f.id = u.file_id
    WHERE u.kind = 'call' AND (:tests OR NOT f.is_test)
    GROUP BY u.symbol_id
)
SELECT s.qualified_name, s.kind, s.path, s.line, counted.callers, counted.files
FROM counted
CROSS JOIN symbols AS s ON s.id = counted.symbol_id
WHERE within(s.path, :path)
  AND s.name NOT IN ('__init__', 'constructor')  -- its class has those calls already
ORDER BY counted.callers DESC, counted.files DESC, s.path, s.line;
