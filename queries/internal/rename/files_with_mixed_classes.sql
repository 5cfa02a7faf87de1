-- The files of a :dialect that have a class with several bases.
WITH base AS (
    SELECT file_id, source_id FROM inherits_edge
    UNION ALL
    SELECT file_id, source_id FROM external_base_edge
)
SELECT path
FROM file
WHERE dialect = :dialect
  AND id IN (SELECT file_id FROM base GROUP BY file_id, source_id HAVING count(*) > 1)
ORDER BY path;
