-- List the memories about a symbol or a file, and then those about the code around it.
--
-- :target   target   A symbol, a file or a folder.
-- :session  session  Add this session's overlay.
-- :limit    count = 20
--
-- group: {why}
-- row: {handle}[ ({marks})]: {title}
-- empty: no memory is tied to it, or to the code around it
-- example: loom memory about Cart.total
WITH RECURSIVE
own AS (SELECT * FROM symbols WHERE id = :target AND typeof(:target) = 'integer'),
around (id) AS (SELECT parent_id FROM own UNION SELECT s.parent_id FROM around JOIN symbol AS s USING (id)),
near (rank, relation, id) AS (
    SELECT 0, 'about', id FROM own
    UNION SELECT 1, 'about its member', s.id FROM own JOIN symbol AS s ON s.parent_id = own.id
    UNION SELECT 2, 'about its caller', u.dependent_id FROM own CROSS JOIN resolved_use AS u ON u.symbol_id = own.id WHERE u.kind = 'call'
    UNION SELECT 3, 'about its callee', u.symbol_id FROM own CROSS JOIN resolved_use AS u ON u.dependent_id = own.id WHERE u.kind = 'call'
    UNION SELECT 4, 'about the enclosing', id FROM around
),
-- The file, and each folder above it.
above (path) AS (
    SELECT coalesce((SELECT path FROM own), :target)
    UNION SELECT rtrim(rtrim(path, replace(path, '/', '')), '/') FROM above
),
tied (rank, why, memory_seq) AS (
    SELECT near.rank, near.relation || ' ' || s.qualified_name, a.memory_seq
    FROM near CROSS JOIN symbols AS s USING (id) CROSS JOIN anchor AS a ON a.path = s.path AND a.name = s.qualified_name
    WHERE a.line = s.line
    UNION ALL
    SELECT iif(a.path = :target, 0, 5), 'about ' || a.path, a.memory_seq FROM above CROSS JOIN anchor AS a USING (path) WHERE a.name IS NULL
    UNION ALL
    SELECT 1, 'about ' || coalesce(a.name, a.path), a.memory_seq FROM anchor AS a
    WHERE typeof(:target) = 'text' AND a.path >= :target AND a.path < :target || char(1114111) AND within(a.path, :target)
),
nearest AS (SELECT memory_seq, min(rank) AS rank, why FROM tied GROUP BY memory_seq)
SELECT m.id, m.handle, m.type, m.title, m.body, m.reason, m.importance, m.stale, m.marks, n.why
FROM nearest AS n
CROSS JOIN in_force AS f ON f.seq = n.memory_seq AND f.viewer = :session
CROSS JOIN memories AS m ON m.id = f.id
ORDER BY m.is_mined, n.rank, n.why, m.importance DESC, m.at DESC;
