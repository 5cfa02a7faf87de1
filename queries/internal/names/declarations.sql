-- The declarations of the names with some :ids.
SELECT names.symbol_id, names.name, names.path, names.line, names.column, names.handler,
       names.handler_id, handler.path AS handler_path, handler.line AS handler_line,
       (SELECT guards FROM routes WHERE routes.id = names.id) AS guards,
       names.rule
FROM json_each(:ids) AS asked
CROSS JOIN names ON names.id = asked.value
LEFT JOIN symbols AS handler ON handler.id = names.handler_id
ORDER BY names.path, names.line, names.name;
