-- The functions that a :change adds or rewrites in the files at :paths, those that gain the most
-- conditions first. There are none in a repository without tests, where all would be untested.
SELECT s.id, s.path, s.line, s.qualified_name AS name
FROM json_each(:change, '$.symbols') AS changed
CROSS JOIN symbols AS s
    ON s.path = changed.value ->> 'path' AND s.qualified_name = changed.value ->> 'name'
   AND s.line = changed.value ->> 'line'
WHERE changed.value ->> 'change' IN ('added', 'modified', 'signature')
  AND s.kind IN ('function', 'method')
  AND s.path IN (SELECT value FROM json_each(:paths))
  AND s.id NOT IN (SELECT id FROM test_case)
  AND s.qualified_name NOT GLOB 'tests.*'
  AND EXISTS (SELECT 1 FROM file WHERE is_test UNION ALL SELECT 1 FROM test_case)
ORDER BY changed.value ->> 'branches_added' DESC, s.path, s.line;
