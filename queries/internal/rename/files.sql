-- Every file whose text may have a name, and every source file that was skipped.
SELECT path FROM file WHERE skipped IS NULL OR language IS NOT NULL ORDER BY path;
