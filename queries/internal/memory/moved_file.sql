-- The file at :path, or else the file at the path that was :written in the anchor, or else the
-- changed files that have its :digest.
WITH found (rank, path, digest) AS (
    SELECT iif(path = :path, 0, 1), path, digest FROM file WHERE path IN (:path, :written)
    UNION ALL
    SELECT 2, f.path, f.digest
    FROM touched_file AS touched CROSS JOIN file AS f ON f.path = touched.path
    WHERE f.digest = :digest AND f.lines > 0
)
SELECT path, digest FROM found WHERE rank = (SELECT min(rank) FROM found);
