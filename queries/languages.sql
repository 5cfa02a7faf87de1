-- List the languages that loom reads, how well, and how many files each has here.
--
-- `full` resolves calls through imports and types. `outline` has definitions, imports and call
-- sites, and resolves a call where scope alone decides. `pack` has definitions and call sites from
-- an installed parser. `patterns` has only definitions, told by what their lines look like.
--
-- :limit  count = 500  The most rows to return.
--
-- row: {language} {level}[, {files:unless=0} here][: {extensions}]
-- example: loom query languages
SELECT name AS language, level, extensions, files
FROM languages
ORDER BY files DESC, CASE level WHEN 'full' THEN 0 WHEN 'outline' THEN 1 WHEN 'pack' THEN 2 ELSE 3 END, name;
