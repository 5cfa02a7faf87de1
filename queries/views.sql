-- List the public views and their columns.
--
-- row: {view}: {columns}
-- example: loom query views
SELECT v.name AS view, (SELECT group_concat(name, ', ') FROM pragma_table_info(v.name)) AS columns
FROM sqlite_schema AS v
WHERE v.type = 'view' AND v.name NOT GLOB '*_use' AND v.name NOT IN ('retirement', 'rivalry', 'memory_status', 'in_force')
ORDER BY v.name;
