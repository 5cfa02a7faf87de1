-- The constraints and warnings on some code, or on the class, file, folders or globs around it.
--
-- :places is a JSON array of [path, qualified name], where a null name stands for everything in the
-- file. The most important come first, and those from elsewhere take turns with those written here.
WITH RECURSIVE
place AS (SELECT DISTINCT value ->> 0 AS path, value ->> 1 AS name FROM json_each(:places)),
-- Each path with itself and every folder above it. The inner rtrim() cuts at the last slash.
enclosing (path, folder) AS (
    SELECT path, path FROM place
    UNION
    SELECT path, rtrim(rtrim(folder, replace(folder, '/', '')), '/') FROM enclosing
),
tied (memory_seq, code, path, line) AS (
    SELECT a.memory_seq, a.name, a.path, a.line
    FROM place CROSS JOIN anchor AS a ON a.path = place.path
    WHERE a.state = 'bound' AND a.name IS NOT NULL
      AND (place.name IS NULL OR instr(place.name || '.', a.name || '.') = 1)
    UNION ALL
    -- A lost anchor counts here, because the change may be the very deletion that it forbids.
    SELECT a.memory_seq, a.pattern, min(enclosing.path), NULL
    FROM enclosing CROSS JOIN patterned_anchor AS a ON a.path = enclosing.folder
    WHERE a.name IS NULL AND within_glob(enclosing.path, a.path, a.glob)
    GROUP BY a.memory_seq, a.position
)
SELECT m.id, m.handle, m.title, m.stale, m.marks, m.provenance,
       min(tied.code) AS code, tied.path, tied.line
FROM tied
CROSS JOIN in_force AS f ON f.seq = tied.memory_seq
CROSS JOIN memories AS m ON m.id = f.id
WHERE f.viewer = :viewer
  AND f.type IN ('constraint', 'warning', 'security_policy') AND f.outcome IS NOT 'rejected'
GROUP BY m.id
ORDER BY row_number() OVER (PARTITION BY f.origin IS NULL ORDER BY f.lasting DESC, f.at DESC),
         f.origin IS NOT NULL;
