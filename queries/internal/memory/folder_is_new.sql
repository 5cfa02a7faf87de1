-- Whether every file below :folder has come or changed since anchors were last settled. The
-- character after '/' is '0'.
SELECT NOT EXISTS (
    SELECT 1 FROM file
    WHERE path > :folder || '/' AND path < :folder || '0'
      AND path NOT IN (SELECT path FROM touched_file)
);
