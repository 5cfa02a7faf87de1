-- The names that stand for the whole file at :path, as a template's does.
SELECT name.kind, name.key
FROM file
CROSS JOIN symbol ON symbol.file_id = file.id
CROSS JOIN whole_file_name AS name ON name.id = symbol.id
WHERE file.path = :path
ORDER BY name.kind, name.key;
