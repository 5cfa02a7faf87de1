-- Removes the library symbol ?1, unless an edge or an import still leads to it.
DELETE FROM library_symbol
WHERE id = ?1
  AND NOT EXISTS (SELECT 1 FROM edge WHERE library_symbol_id = ?1)
  AND NOT EXISTS (SELECT 1 FROM import WHERE library_symbol_id = ?1);
