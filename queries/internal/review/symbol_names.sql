-- The path and the qualified name of each symbol in :ids.
SELECT path, qualified_name FROM symbols WHERE id IN (SELECT value FROM json_each(:ids));
