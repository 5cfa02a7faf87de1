-- An earlier run without tests only shows that some functions ran. This forgets those that have
-- changed since, or that the run :run of the same source shows too.
DELETE FROM observed_execution
WHERE test_id IN (
      SELECT min(test.id)
      FROM observed_run AS run JOIN observed_test AS test ON test.run_id = run.id
      WHERE run.id != :run AND run.source = (SELECT source FROM observed_run WHERE id = :run)
      GROUP BY run.id
      HAVING max(test.path) = ''
  )
  AND (
      function_id NOT IN (SELECT function_id FROM current_observed_function)
      OR function_id IN (SELECT value FROM json_each(:functions))
  );
