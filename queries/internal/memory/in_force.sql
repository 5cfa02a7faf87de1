-- Every memory that holds for a :viewer, as a search lists it.
SELECT m.id, m.handle, m.type, m.title, m.body, m.reason, m.importance, m.stale, m.marks, m.code
FROM in_force AS f CROSS JOIN memories AS m ON m.id = f.id
WHERE f.viewer = :viewer
ORDER BY f.seq;
