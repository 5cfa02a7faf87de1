-- The files under :folder that import the package :module. Node's own modules do not count, and
-- nor does a project that uses Vitest, since those are mocked only on request.
SELECT DISTINCT i.file_id, 0 AS line, 1 AS is_doubtful
FROM import AS i
CROSS JOIN library_symbol AS library ON library.id = i.library_symbol_id
CROSS JOIN file AS f ON f.id = i.file_id
WHERE i.module = :module AND library.package IS NOT NULL AND within(f.path, :folder)
  AND (
      EXISTS (SELECT 1 FROM dependency WHERE name = 'jest')
      OR NOT EXISTS (SELECT 1 FROM dependency WHERE name = 'vitest')
  );
