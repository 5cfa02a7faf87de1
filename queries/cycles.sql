-- List the groups of files that import each other, largest first.
--
-- Each row is one group, with the shortest cycle through its first file.
--
-- :path  path = ""  Only imports within this folder.
-- :lazy  flag       Count imports inside functions, and those for types only.
--
-- row: {size} files: {cycle}
-- empty: no import cycles
-- example: loom query cycles
SELECT json_array_length(value, '$.members') AS size,
       (SELECT group_concat(step.value, ' -> ') FROM json_each(grp.value, '$.shortest') AS step)
           || ' -> ' || json_extract(value, '$.shortest[0]') AS cycle,
       json_extract(value, '$.members') AS files_json
FROM json_each((
    SELECT cycles(path, target_path)
    FROM imports
    WHERE target_path IS NOT NULL AND (eager OR :lazy) AND within(path, :path) AND within(target_path, :path)
)) AS grp
ORDER BY size DESC, cycle;
