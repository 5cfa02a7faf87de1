-- The other definitions that may stand in for the symbol with an :id. They have its qualified name,
-- and one of the two is for another platform, or is in a file that only declares types.
SELECT file.path, other.line, other.column
FROM symbol
JOIN file AS defining_file ON defining_file.id = symbol.file_id
CROSS JOIN symbol AS other
    ON other.name = symbol.name AND other.qualified_name = symbol.qualified_name
JOIN file ON file.id = other.file_id AND file.dialect = defining_file.dialect
WHERE symbol.id = :id AND other.id != symbol.id AND other.column IS NOT NULL
  AND (
      EXISTS (SELECT 1 FROM configured_out_edge WHERE source_id IN (symbol.id, other.id))
      OR file.path GLOB '*.pyi' OR file.path GLOB '*.d.ts'
      OR defining_file.path GLOB '*.pyi' OR defining_file.path GLOB '*.d.ts'
  );
