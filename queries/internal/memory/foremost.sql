-- The :most important written memories of one :type that are not rejected.
SELECT m.id, m.handle, m.marks, m.title, m.reason, m.code, top.lasting, top.at
FROM (
    SELECT id, lasting, at FROM in_force
    WHERE viewer = :viewer AND type = :type AND is_mined = 0 AND outcome IS NOT 'rejected'
    ORDER BY lasting DESC, at DESC LIMIT :most
) AS top
CROSS JOIN memories AS m USING (id);
