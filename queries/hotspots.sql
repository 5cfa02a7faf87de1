-- List the files of code that change often and are hard to change.
--
-- The score is the file's commits, with each fix counted twice, times its conditions and loops,
-- as a share of the highest. Commits of more than 50 files are left out.
--
-- :path   path = ""  Only files in this folder.
-- :days   count = 0  Only commits of so many days before the newest. 0 is all.
-- :limit  count = 20
--
-- given: history
-- row: {score} {path}: commits {commits}, fixes {fixes}, authors {authors}, branches {branches}
-- empty: no commit has changed a file of code
-- example: loom query hotspots --limit 5
WITH changed AS (
    SELECT path, count(*) AS commits, sum(is_fix) AS fixes, count(DISTINCT author) AS authors
    FROM telling_change
    WHERE within(path, :path) AND (:days = 0 OR at >= (SELECT max(at) FROM ancestor) - :days * 86400)
    GROUP BY path
),
measured AS (
    SELECT c.*, f.lines, (SELECT coalesce(sum(branches), 0) FROM outer_function WHERE file_id = f.id) AS branches
    FROM changed AS c
    JOIN file AS f USING (path)
    WHERE NOT f.is_test AND is_own(f.path) AND EXISTS (SELECT 1 FROM outer_function WHERE file_id = f.id)
)
SELECT CAST(round(100.0 * (commits + fixes) * (1 + branches) / max((commits + fixes) * (1 + branches)) OVER ()) AS INTEGER) AS score, *
FROM measured
ORDER BY (commits + fixes) * (1 + branches) DESC, path;
