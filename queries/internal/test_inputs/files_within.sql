-- The file at :path, or those under it.
SELECT id, path, is_test, grammar FROM file WHERE within(path, :path) ORDER BY path;
