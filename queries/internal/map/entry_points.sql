-- Where programs under a :path start, the shallowest first.
SELECT path, line, name FROM entry_point WHERE within(path, :path)
ORDER BY length(path) - length(replace(path, '/', '')), path, line
LIMIT 200;
