-- The uses of a :kind that a change to the names with the :keys can affect. Those that are not
-- plain may match any key, and so may every use if :keys is null.
SELECT file_id, key, has_holes, has_alternatives
FROM app_use
WHERE kind = :kind AND is_plain = 1 AND key IN (SELECT value FROM json_each(:keys))
UNION ALL
SELECT file_id, key, has_holes, has_alternatives
FROM app_use
WHERE kind = :kind AND is_plain IN (0, :keys IS NULL);
