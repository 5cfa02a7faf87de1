-- The files that a :written path can mean: the one that is the longest of its :endings, or else those that end in it.
WITH whole AS (
    SELECT f.id FROM json_each(:endings) CROSS JOIN file AS f ON f.path = value WHERE f.grammar IS NOT NULL
    ORDER BY length(f.path) DESC LIMIT 1
),
meant AS (
    SELECT id FROM whole
    UNION ALL
    SELECT id FROM file
    WHERE NOT EXISTS (SELECT 1 FROM whole) AND :written NOT LIKE '/%' AND substr(path, -length(:written) - 1) = '/' || :written
)
SELECT f.id, 0 AS score
FROM meant CROSS JOIN file AS f USING (id)
WHERE f.grammar IS NOT NULL AND within(f.path, :path) AND (:language IS NULL OR f.language = :language)
ORDER BY f.path
LIMIT 5;
