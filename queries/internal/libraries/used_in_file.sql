-- The library symbols that the edges and imports of the file ?1 lead to.
SELECT library_symbol_id FROM edge WHERE file_id = ?1 AND library_symbol_id IS NOT NULL
UNION
SELECT library_symbol_id FROM import WHERE file_id = ?1 AND library_symbol_id IS NOT NULL;
