-- Forgets what earlier runs of the same source saw of the tests that the run :run has, and of the
-- tests whose files are gone.
DELETE FROM observed_test AS earlier
WHERE path != ''
  AND run_id IN (
      SELECT id FROM observed_run
      WHERE id != :run AND source = (SELECT source FROM observed_run WHERE id = :run)
  )
  AND (
      (path, name) IN (SELECT path, name FROM observed_test WHERE run_id = :run)
      OR path NOT IN (SELECT path FROM file)
  );
