-- For two of some :parts, how many files of the first use something in the second. A file is in the longest part that holds it.
WITH part_of AS MATERIALIZED (
    SELECT f.id, part.value AS part, max(length(part.value))
    FROM file AS f CROSS JOIN json_each(:parts) AS part
    WHERE f.grammar IS NOT NULL AND NOT f.is_test AND within(f.path, part.value)
    GROUP BY f.id
),
pair AS (
    SELECT file_id, target_id >> 20 AS target FROM edge WHERE target_id IS NOT NULL
    UNION SELECT file_id, target_id FROM import WHERE target_id IS NOT NULL
)
SELECT source.part AS source, target.part AS target, count(DISTINCT pair.file_id) AS files
FROM pair
CROSS JOIN part_of AS source ON source.id = pair.file_id
CROSS JOIN part_of AS target ON target.id = pair.target
WHERE source.part != target.part
GROUP BY source.part, target.part
ORDER BY files DESC, source, target;
