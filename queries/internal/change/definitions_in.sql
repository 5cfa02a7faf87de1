-- The symbols of the file at :path.
SELECT path, qualified_name, line, end_line FROM symbols WHERE path = :path ORDER BY line;
