-- The names of which :text may be a misspelling or a part, as KIND:NAME.
SELECT DISTINCT kind || ':' || key
FROM app_name
WHERE length(:text) > 2 AND (holds(key, :text) OR similarity(key, :text) >= 0.8)
ORDER BY similarity(key, :text) DESC, 1
LIMIT 5;
