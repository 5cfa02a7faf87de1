-- What decides the standing of the files with some :ids. Only the :recent commits count, however many have been read.
SELECT f.id, f.path, f.language, f.is_test,
       (SELECT count(*) FROM telling_change AS c WHERE c.path = f.path AND c.age < :recent) AS commits
FROM file AS f
WHERE f.id IN (SELECT value FROM json_each(:ids))
ORDER BY f.path;
