-- The names of a :kind whose keys lie in any of the :ranges, and those that have holes. The order
-- depends on no id, so it is the same in every build of the index.
SELECT name.id, name.symbol_id, name.handler_id, name.key, name.has_holes, name.may_repeat,
       file.path, name.visible_path, name.visible_from, name.visible_to
FROM app_name AS name
CROSS JOIN file ON file.id = name.file_id
WHERE name.id IN (
    SELECT wanted.id
    FROM json_each(:ranges) AS range
    CROSS JOIN app_name AS wanted
        ON wanted.kind = :kind AND wanted.key BETWEEN range.value ->> 0 AND range.value ->> 1
    UNION ALL
    SELECT id FROM app_name WHERE kind = :kind AND has_holes
)
ORDER BY file.path, name.key, name.line, name.column;
