-- What a :file defines.
SELECT id, name, qualified_name, kind, line, end_line
FROM symbol
WHERE id BETWEEN :file << 20 AND ((:file + 1) << 20) - 1
ORDER BY line, length(qualified_name), qualified_name;
