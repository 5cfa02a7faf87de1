-- List the files that usually change together.
--
-- With a path, each row is a partner of a file there. `share` is the percentage of that file's commits.
--
-- :path   path?      A file or folder. Without one, the closest pairs in the repository.
-- :least  count = 2  The fewest commits that a pair must share.
-- :limit  count = 20
--
-- given: history
-- row: {path} with {partner}: {together} of {commits} commits
-- empty: no files have changed together so often
-- example: loom query cochange shop/cart.py --least 1
WITH pair AS (
    SELECT own.path, other.path AS partner, count(*) AS together, (SELECT count(*) FROM telling_change WHERE path = own.path) AS commits
    FROM file AS f
    CROSS JOIN telling_change AS own ON own.path = f.path
    CROSS JOIN ancestor_file AS other ON other.ancestor_id = own.id AND other.path != own.path
    WHERE within(f.path, :path)
    GROUP BY own.path, other.path
    HAVING together >= :least AND EXISTS (SELECT 1 FROM file WHERE path = other.path)
),
-- A pair that is listed from both sides keeps the side that says more.
ranked AS (
    SELECT *, row_number() OVER (PARTITION BY min(path, partner), max(path, partner) ORDER BY commits, path) AS side FROM pair
)
SELECT path, partner, together, commits, 100 * together / commits AS share
FROM ranked
WHERE side = 1
ORDER BY 1.0 * together / (commits + 5) DESC, path, partner;
