-- Count the memories of each type: those in force by tier, and the rest.
--
-- empty: no memories; `loom memory add` writes one
-- example: loom memory stats
WITH counted AS (SELECT *, id IN (SELECT id FROM in_force WHERE viewer = '') AS holds FROM memories)
SELECT type, sum(holds) AS effective,
       sum(holds AND tier = 'hot') AS hot, sum(holds AND tier = 'active') AS active, sum(holds AND tier = 'archive') AS archive,
       sum(holds AND stale) AS stale, sum(holds AND is_mined) AS mined,
       sum(status = 'active' AND scope = 'session') AS overlay, sum(status = 'conflict_pending') AS pending,
       sum(status NOT IN ('active', 'conflict_pending')) AS retired
FROM counted
GROUP BY type
ORDER BY effective DESC, type;
