-- The symbols of the file with a :file_id, whose ids all have that id above their lowest 20 bits.
SELECT id, name, qualified_name, kind, line, end_line
FROM symbol
WHERE id BETWEEN :file_id << 20 AND ((:file_id + 1) << 20) - 1 AND NOT is_unlisted
ORDER BY line, length(qualified_name), qualified_name;
