-- What some :ids of symbols call. What calls much itself weighs more.
SELECT s.id AS source, e.target_id AS target,
       (SELECT count(DISTINCT target_id) FROM edge WHERE file_id = e.target_id >> 20 AND source_id = e.target_id AND kind = 0) AS weight
FROM json_each(:ids) AS wanted
CROSS JOIN symbol AS s ON s.id = wanted.value
CROSS JOIN edge AS e ON e.file_id = s.file_id AND e.source_id = s.id
WHERE e.kind = 0 AND e.target_id != s.id
GROUP BY s.id, e.target_id
ORDER BY weight DESC, min(e.line);
