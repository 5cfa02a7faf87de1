-- The files below :folder that have changed or gone since anchors were last settled. The character
-- after '/' is '0'.
SELECT path FROM touched_file WHERE path > :folder || '/' AND path < :folder || '0';
