-- The tests of the run :run that may depend on the top level of the file at :path: those that are
-- in, or ran code in, that file or one that imports it, however indirectly. pytest also loads a
-- conftest.py for every test below it.
WITH RECURSIVE importer (id) AS (
    SELECT id FROM file WHERE path = :path
    UNION
    SELECT import.file_id FROM importer CROSS JOIN import ON import.target_id = importer.id
),
affected (path) AS MATERIALIZED (
    SELECT :path UNION SELECT file.path FROM importer CROSS JOIN file USING (id)
)
SELECT id
FROM observed_test
WHERE run_id = :run
  AND (
      path IN affected
      OR '/' || :path GLOB '*/conftest.py' AND instr(path, replace(:path, 'conftest.py', '')) = 1
      OR id IN (
          SELECT execution.test_id
          FROM observed_function AS function
          CROSS JOIN observed_execution AS execution ON execution.function_id = function.id
          WHERE function.path IN affected
      )
  );
