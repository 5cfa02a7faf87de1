-- The symbols that something outside the repository's code may use, and what that is.
SELECT source_id AS symbol_id, 'framework' AS user FROM entry_edge
UNION
SELECT symbol_id, 'framework' FROM app_name
WHERE symbol_id != id AND kind NOT IN ('setting', 'table')
UNION
SELECT symbol_id, 'run' FROM executed_symbols
UNION
SELECT source_id, 'base' FROM external_base_edge
UNION
-- A base from a package may register its subclasses. One from the standard library does not.
SELECT source_id, 'package_base'
FROM edge
LEFT JOIN library_symbol ON library_symbol.id = edge.library_symbol_id
WHERE edge.kind = (SELECT id FROM edge_kind WHERE name = 'inherits_external')
  AND (library_symbol.package IS NOT NULL OR edge.name GLOB '*Test*');
