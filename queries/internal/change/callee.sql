-- What tells whether the symbol :id must be given exactly its parameters.
SELECT f.path, s.line, s.signature, f.grammar, s.marks
FROM symbol AS s
JOIN file AS f ON f.id = s.file_id
WHERE s.id = :id;
