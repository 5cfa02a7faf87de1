-- Those of some :paths whose files have a symbol or a name that something uses, as a template has.
SELECT f.path
FROM json_each(:paths) AS p
CROSS JOIN file AS f ON f.path = p.value
WHERE EXISTS (
    SELECT 1
    FROM symbol AS s CROSS JOIN edge AS e ON e.target_id = s.id
    WHERE s.file_id = f.id AND e.file_id != f.id
);
