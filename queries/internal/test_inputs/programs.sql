-- What a test may start as a program: each source file that is no test, and what each command runs.
SELECT path, NULL AS command, -id AS node FROM file WHERE grammar IS NOT NULL AND NOT is_test
UNION ALL
SELECT f.path, n.key, coalesce(n.handler_id, n.symbol_id)
FROM app_name AS n CROSS JOIN file AS f ON f.id = n.file_id
WHERE n.kind = 'command';
