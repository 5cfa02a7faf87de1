-- The file or folder at :path, or else those whose path ends with it.
WITH known (path) AS (SELECT path FROM file UNION ALL SELECT path FROM folder)
SELECT path FROM known
WHERE path = :path OR (:by_ending AND substr(path, -length(:path) - 1) = '/' || :path)
ORDER BY path;
