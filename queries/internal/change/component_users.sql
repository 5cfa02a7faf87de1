-- The files that may have an element whose props are declared in one of the files at :paths,
-- directly or through the types that are built from the types there.
WITH RECURSIVE
changed_file AS (
    SELECT f.id FROM json_each(:paths) AS p CROSS JOIN file AS f ON f.path = p.value
),
props_type (id) AS (
    SELECT s.id
    FROM changed_file AS f
    CROSS JOIN symbol AS s ON s.file_id = f.id
    WHERE s.kind IN ('interface', 'type')
    UNION
    SELECT s.id
    FROM props_type AS t
    CROSS JOIN resolved_use AS u ON u.symbol_id = t.id
    CROSS JOIN symbol AS s ON s.id = u.dependent_id
    WHERE s.kind IN ('interface', 'type')
),
component_file (id) AS MATERIALIZED (
    SELECT id FROM changed_file
    UNION
    SELECT u.file_id FROM props_type AS t CROSS JOIN resolved_use AS u ON u.symbol_id = t.id
),
-- A component that is a whole file has no symbol, and may be reached through an index file.
importer (id) AS MATERIALIZED (
    SELECT i.file_id FROM component_file AS c CROSS JOIN import AS i ON i.target_id = c.id
)
SELECT path FROM file WHERE id IN (
    SELECT id FROM component_file
    UNION
    SELECT id FROM importer
    UNION
    SELECT i.file_id
    FROM importer
    CROSS JOIN file AS f ON f.id = importer.id
    CROSS JOIN import AS i ON i.target_id = f.id
    WHERE '/' || f.path GLOB '*/index.*'
    UNION
    SELECT u.file_id
    FROM component_file AS c
    CROSS JOIN symbol AS s ON s.file_id = c.id
    CROSS JOIN resolved_use AS u ON u.symbol_id = s.id
    WHERE u.kind = 'call'
);
