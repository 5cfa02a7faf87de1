-- The :limit most relevant memories for an FTS5 :pattern, by BM25 and then by importance. Mined
-- memories follow written ones. A score is doubled if the time of writing matches one of :times,
-- a JSON array of GLOB patterns.
--
-- A common word has thousands of hits, so a hit is looked up in `memory` only if it can reach the
-- page.
WITH hidden AS (
    SELECT seq FROM memory AS m
    WHERE (status != 'active' OR key IS NOT NULL OR expires_at IS NOT NULL OR session != '')
      AND NOT EXISTS (SELECT 1 FROM in_force AS f WHERE f.seq = m.seq AND f.viewer = :viewer)
    UNION ALL
    SELECT seq FROM outdated_memory
),
dated AS (
    SELECT seq FROM json_each(:times) AS time CROSS JOIN memory WHERE at GLOB time.value
),
hit AS MATERIALIZED (
    SELECT rowid AS seq, rowid IN (SELECT seq FROM memory WHERE is_mined) AS is_mined,
           -bm25(memory_words) * iif(:times != '[]' AND rowid IN dated, 2, 1) AS score
    FROM memory_words
    WHERE memory_words MATCH :pattern AND rowid NOT IN hidden
      AND (:type IS NULL OR :type = (SELECT type FROM memory WHERE seq = memory_words.rowid))
),
-- The worst hit that can still be on the page. There is none if all of them fit.
cutoff AS MATERIALIZED (
    SELECT is_mined, score FROM hit ORDER BY is_mined, score DESC LIMIT 1 OFFSET :limit - 1
),
top AS (
    SELECT m.id, hit.is_mined, hit.score, m.lasting, m.at
    FROM hit LEFT JOIN cutoff CROSS JOIN memory AS m USING (seq)
    WHERE cutoff.score IS NULL OR (hit.is_mined, cutoff.score) <= (cutoff.is_mined, hit.score)
    ORDER BY hit.is_mined, hit.score DESC, m.lasting DESC, m.at DESC LIMIT :limit
)
SELECT m.*, top.score, (SELECT count(*) FROM hit) AS total
FROM top CROSS JOIN memories AS m USING (id)
ORDER BY top.is_mined, top.score DESC, top.lasting DESC, top.at DESC;
