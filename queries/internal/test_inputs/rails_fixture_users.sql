-- The lines under :folder that call :accessor, as `users(:ann)` does, and all other tests there.
SELECT f.id AS file_id, e.line, 0 AS is_doubtful
FROM file AS f CROSS JOIN call_edge AS e ON e.file_id = f.id
WHERE within(f.path, :folder) AND f.language = 'ruby' AND e.name = :accessor
  AND e.target_id IS NULL
UNION ALL
SELECT id, 0, 1
FROM file
WHERE within(path, :folder) AND (path GLOB '*_test.rb' OR path GLOB '*_spec.rb');
