-- Whether all that the files at :paths take from the package file at :path is defined in it above
-- its first import of one of them. A name that comes from another file in :folder may be passed on
-- by a later import, so that counts as undefined.
WITH
package AS (SELECT id FROM file WHERE path = :path),
importer AS (SELECT f.id FROM json_each(:paths) AS p CROSS JOIN file AS f ON f.path = p.value),
first_import AS (
    SELECT min(line) AS line FROM import
    WHERE file_id IN package AND target_id IN importer AND target_id != file_id
)
SELECT NOT EXISTS (
    SELECT 1
    FROM importer
    CROSS JOIN resolved_use AS u ON u.file_id = importer.id
    CROSS JOIN symbol AS used ON used.id = u.symbol_id
    CROSS JOIN file AS used_file ON used_file.id = used.file_id
    WHERE importer.id NOT IN package AND u.dependent_id IS NULL AND used.file_id != importer.id
      AND CASE
          WHEN used.file_id IN package THEN used.line > (SELECT line FROM first_import)
          ELSE within(used_file.path, :folder) AND NOT EXISTS (
              SELECT 1 FROM import WHERE file_id = importer.id AND target_id = used.file_id
          )
      END
);
