-- The newest :count commits that are not among those in :later. One of very many files is an import
-- or a tool's work, and would be slow to measure.
SELECT hash FROM ancestor
WHERE hash NOT IN (SELECT value FROM json_each(:later)) AND files BETWEEN 1 AND 200
ORDER BY age
LIMIT :count;
