-- The symbols with any of some :names, and in how many files each name is defined.
-- A very common name is looked up only if the query has few names.
-- A symbol's id shifted right by 20 bits is the id of its file.
WITH asked AS MATERIALIZED (
    SELECT value AS name,
           (SELECT count(DISTINCT id >> 20) FROM symbol WHERE name = value AND NOT is_unlisted)
               AS files_with_name
    FROM (SELECT DISTINCT value FROM json_each(:names))
)
SELECT s.id, s.file_id, s.name, s.qualified_name, f.path, f.is_test, asked.files_with_name
FROM asked
CROSS JOIN symbol AS s ON s.name = asked.name AND NOT s.is_unlisted
CROSS JOIN file AS f ON f.id = s.file_id
WHERE (asked.files_with_name <= 200 OR json_array_length(:names) <= 3)
  AND within(f.path, :path)
  AND (:language IS NULL OR f.language = :language)
ORDER BY f.path, s.line;
