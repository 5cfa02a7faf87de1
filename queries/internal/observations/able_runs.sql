-- The runs that would have seen each of some :nodes run. A trace sees only functions, and only in
-- the files that were loaded. A new `conftest.py` may give any test a fixture that runs more.
SELECT run.id
FROM observed_run AS run
WHERE NOT EXISTS (
    SELECT 1
    FROM json_each(:nodes) AS node
    LEFT JOIN symbol ON symbol.id = node.value
    LEFT JOIN file ON file.id = symbol.file_id
    WHERE coalesce(symbol.kind, '') NOT IN ('function', 'method', 'property', 'test', 'hook')
       OR NOT EXISTS (SELECT 1 FROM observed_file WHERE run_id = run.id AND path = file.path)
) AND NOT EXISTS (
    SELECT 1 FROM file
    WHERE '/' || path GLOB '*/conftest.py' AND digest IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM observed_file WHERE run_id = run.id AND path = file.path)
);
