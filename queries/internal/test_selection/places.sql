-- What each of some :nodes is called, and where it is. A file's top level is called by its path.
SELECT n.value AS node, coalesce(s.qualified_name, f.path) AS name, f.path,
       coalesce(s.line, 1) AS line
FROM json_each(:nodes) AS n
LEFT JOIN symbol AS s ON s.id = n.value
CROSS JOIN file AS f ON f.id = coalesce(s.file_id, -n.value);
