-- The names of which :name may be a misspelling, or a part.
WITH scored AS (
    SELECT name,
           iif(abs(length(name) - length(:name)) <= 3, similarity(name, :name), 0) AS score,
           length(:name) > 2 AND instr(lower(name), lower(:name)) AS holds
    FROM (SELECT DISTINCT name FROM symbol WHERE NOT is_unlisted)
)
SELECT name
FROM scored
WHERE score >= 0.6 OR holds
ORDER BY max(score, holds * 0.6) DESC, substr(name, 1, 1) != substr(:name, 1, 1), length(name), name
LIMIT 5;
