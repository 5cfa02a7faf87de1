-- The project's own files that were too large or could not be opened, with the reason. Other
-- skipped files, such as minified ones and links, hold no code of their own.
SELECT path, skipped
FROM file
WHERE (skipped GLOB 'larger than *' OR skipped GLOB 'unreadable*') AND is_own(path)
ORDER BY path;
