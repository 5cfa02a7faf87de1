-- The definitions that have one of the :names, in files other than the :replaced ones.
SELECT s.name, s.qualified_name, f.path
FROM json_each(:names) AS wanted
CROSS JOIN symbol AS s ON s.name = wanted.value
CROSS JOIN file AS f ON f.id = s.file_id
WHERE s.kind != 'section' AND NOT s.is_unlisted
  AND f.path NOT IN (SELECT value FROM json_each(:replaced));
