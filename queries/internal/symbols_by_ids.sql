-- The symbols and names with some :ids, in that order.
SELECT s.id, s.name, s.qualified_name, s.kind, s.path, s.line, s.end_line, s.signature, s.doc
FROM json_each(:ids) AS asked
CROSS JOIN symbol_or_name AS s ON s.id = asked.value
ORDER BY asked.key;
