-- The :most important written memories of some :types that are not rejected, in an order that the
-- passing of time leaves alone.
SELECT m.id, m.handle, m.marks, m.title, m.reason, m.code
FROM (
    SELECT own.id, own.lasting, own.at
    FROM json_each(:types) AS type
    CROSS JOIN memory AS own ON own.seq IN (
        SELECT f.seq FROM in_force AS f
        WHERE f.viewer = :viewer AND f.type = type.value AND f.is_mined = 0 AND f.outcome IS NOT 'rejected'
        ORDER BY f.lasting DESC, f.at DESC LIMIT :most
    )
    ORDER BY own.lasting DESC, own.at DESC LIMIT :most
) AS top
CROSS JOIN memories AS m USING (id)
ORDER BY top.lasting DESC, top.at DESC, m.id;
