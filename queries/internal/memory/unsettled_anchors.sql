-- The anchors whose code may not be where it was last seen. The tests `state != 'bound'` let SQLite
-- use the partial index.
--
-- The files that have gone, and every folder above them. The inner rtrim() cuts at the last slash.
WITH RECURSIVE vacated (path) AS (
    SELECT path FROM touched_file WHERE path NOT IN (SELECT path FROM file)
    UNION
    SELECT rtrim(rtrim(path, replace(path, '/', '')), '/') FROM vacated
)
-- New anchors.
SELECT * FROM anchor WHERE state != 'bound' AND state = 'new'
UNION ALL
-- Lost anchors, if any file has changed.
SELECT a.* FROM (SELECT 1 FROM touched_file LIMIT 1) CROSS JOIN anchor AS a
WHERE a.state != 'bound' AND a.state = 'lost'
UNION ALL
-- The anchors in the files that have changed.
SELECT a.* FROM touched_file AS touched CROSS JOIN anchor AS a ON a.path = touched.path
WHERE a.state = 'bound' AND NOT EXISTS (SELECT 1 FROM touched_file WHERE path = '')
UNION ALL
-- The anchors of the folders and globs that have lost a file, which may have been their last.
SELECT a.* FROM vacated CROSS JOIN anchor AS a ON a.path = vacated.path
WHERE a.name IS NULL AND a.state = 'bound'
  AND NOT EXISTS (SELECT 1 FROM touched_file WHERE path IN ('', a.path))
UNION ALL
-- All anchors, if the path '' says that any file may have changed.
SELECT a.* FROM touched_file AS touched CROSS JOIN anchor AS a
WHERE touched.path = '' AND a.state = 'bound';
