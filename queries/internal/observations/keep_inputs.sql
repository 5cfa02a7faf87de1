-- Notes the templates and the manifests as they were in the run :run. A trace does not see which
-- test depends on them, so a change to one may change what any test runs. A `conftest.py` that the
-- run did not load is noted too, so that a new one can be told from it.
INSERT OR IGNORE INTO observed_file (run_id, path, digest, top_level_hash)
SELECT :run, path, digest, digest
FROM file
WHERE digest IS NOT NULL
  AND (
      grammar IN (SELECT key FROM grammar WHERE level = 'template')
      OR id IN (SELECT file_id FROM dependency)
      OR '/' || path GLOB '*/conftest.py'
  );
