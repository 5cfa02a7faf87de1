-- Every import, whether or not it leads to a file of the repository.
SELECT file_id, line, module, target_id, dynamic AS is_dynamic FROM import ORDER BY file_id, seq;
