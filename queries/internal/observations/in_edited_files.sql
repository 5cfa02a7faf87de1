-- The observed functions of the files that have been edited since some run loaded them.
SELECT id, path, name, depths_hash
FROM observed_function
WHERE path IN (
    SELECT path FROM observed_file JOIN file USING (path) WHERE observed_file.digest != file.digest
);
