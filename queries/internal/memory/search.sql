-- The :most relevant memories for an FTS5 :pattern: by BM25, then by importance. Mined ones follow written ones.
WITH hit AS MATERIALIZED (
    SELECT f.id, f.is_mined, f.lasting, f.at, round(-bm25(memory_words), 6) AS score
    FROM memory_words CROSS JOIN in_force AS f ON f.seq = memory_words.rowid
    WHERE memory_words MATCH :pattern AND f.viewer = :viewer AND (:type IS NULL OR f.type = :type)
)
SELECT m.id, m.handle, m.type, m.title, m.body, m.reason, m.importance, m.stale, m.marks, m.code, top.score, (SELECT count(*) FROM hit) AS total
FROM (SELECT * FROM hit ORDER BY is_mined, score DESC, lasting DESC, at DESC LIMIT :most) AS top
CROSS JOIN memories AS m USING (id)
ORDER BY top.is_mined, top.score DESC, top.lasting DESC, top.at DESC;
