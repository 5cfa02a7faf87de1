-- The memories that are tied to some code or to what is around it or in it, and those that match
-- the FTS5 :pattern. :places is a JSON array of [path, qualified name].
--
-- Those that were once in force and no longer are have `is_retired`.
WITH RECURSIVE
place AS (SELECT DISTINCT value ->> 0 AS path, value ->> 1 AS name FROM json_each(:places)),
-- Each path with itself and every folder above it. The inner rtrim() cuts at the last slash.
enclosing (path, folder) AS (
    SELECT path, path FROM place
    UNION
    SELECT path, rtrim(rtrim(folder, replace(folder, '/', '')), '/') FROM enclosing
),
found (seq, is_tied, score) AS (
    SELECT a.memory_seq, 1, a.name IS place.name
    FROM place CROSS JOIN anchor AS a ON a.path = place.path
    WHERE a.name IS place.name
       OR instr(place.name || '.', a.name || '.') = 1
       OR instr(a.name, place.name || '.') = 1
    UNION ALL
    SELECT a.memory_seq, 1, 0
    FROM enclosing CROSS JOIN patterned_anchor AS a ON a.path = enclosing.folder
    WHERE a.name IS NULL AND within_glob(enclosing.path, a.path, a.glob)
    UNION ALL
    SELECT * FROM (
        SELECT rowid, 0, -rank FROM memory_words
        WHERE :pattern != '' AND memory_words MATCH :pattern
        ORDER BY rank, rowid LIMIT 60
    )
),
best AS (
    SELECT m.id, m.is_mined, m.lasting, m.at,
           max(found.is_tied) AS is_tied, sum(found.score) AS score,
           NOT EXISTS (SELECT 1 FROM in_force AS f WHERE f.seq = m.seq AND f.viewer = :viewer)
               AS is_retired
    FROM found CROSS JOIN memory AS m USING (seq)
    WHERE m.session IN ('', :viewer)
      AND m.status IN ('active', 'superseded', 'deprecated', 'expired')
      AND NOT EXISTS (SELECT 1 FROM key_rivalry WHERE memory_id = m.id)
    GROUP BY m.seq
    ORDER BY m.is_mined, is_tied DESC, score DESC, m.lasting DESC, m.at DESC
    LIMIT 100
)
SELECT m.*, best.is_tied, best.is_retired
FROM best CROSS JOIN memories AS m USING (id)
ORDER BY best.is_mined, best.is_tied DESC, best.score DESC, best.lasting DESC, best.at DESC, m.id;
