-- What decides the standing of the files with some :ids.
SELECT f.id, f.path, f.language, f.is_test, coalesce(c.commits, 0) AS commits
FROM file AS f
LEFT JOIN churn AS c USING (path)
WHERE f.id IN (SELECT value FROM json_each(:ids))
ORDER BY f.path;
