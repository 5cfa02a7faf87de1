-- The lines that import the files at some :paths. A file that defines nothing only passes on what
-- it imports, so its importers count too.
WITH RECURSIVE importer (path, file_id, line, is_doubtful) AS (
    SELECT f.path, i.file_id, iif(i.eager, 0, i.line), 0
    FROM import AS i
    CROSS JOIN file AS f ON f.id = i.target_id
    WHERE f.path IN (SELECT value FROM json_each(:paths))
    UNION
    SELECT importer.path, i.file_id, iif(i.eager, 0, i.line), 1
    FROM importer CROSS JOIN import AS i ON i.target_id = importer.file_id
    WHERE NOT EXISTS (SELECT 1 FROM symbol WHERE file_id = importer.file_id)
)
SELECT * FROM importer;
