-- The file at :path, if there is one.
SELECT id, path, is_test, grammar FROM file WHERE path = :path;
