-- Whether any file below :folder matches :glob. The range can use an index.
SELECT EXISTS (
    SELECT 1 FROM file
    WHERE path >= :folder AND path < :folder || char(0x10ffff) AND within_glob(path, :folder, :glob)
);
