-- Every name of a :kind.
SELECT name.id, name.key, name.has_holes, file.is_test
FROM app_name AS name
CROSS JOIN file ON file.id = name.file_id
WHERE name.kind = :kind
ORDER BY file.path, name.line, name.key;
