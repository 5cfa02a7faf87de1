-- The files among the JSON array :paths, or all files if that is null.
WITH wanted AS (
    SELECT path, grammar FROM file WHERE :paths IS NULL
    UNION ALL
    SELECT path, grammar FROM file WHERE path IN (SELECT value FROM json_each(:paths))
)
SELECT path, grammar IS NOT NULL AS is_parsed, is_own(path) AS is_own FROM wanted ORDER BY path;
