-- List the memories about a symbol or a file, and then those about the code around it.
--
-- The code around a symbol is its members, its callers and callees, what encloses it, and its file,
-- folders and globs. To find memories by their words, use `loom memory search`.
--
-- :target   target   A symbol, a file, a folder, or a name such as a route.
-- :session  session  Include the memories of this session.
-- :limit    count = 20
--
-- group: {why}
-- row: {handle}[ ({marks})]: {title}
-- empty: no memory is tied to it, or to the code around it
-- example: loom memory about Cart.total
WITH RECURSIVE
-- The target is a symbol's id or a path. This has no row for a path.
target_symbol AS (
    SELECT * FROM symbol_or_name WHERE id = :target AND typeof(:target) = 'integer'
),
enclosing (id) AS (
    SELECT parent_id FROM target_symbol
    UNION
    SELECT symbol.parent_id FROM enclosing JOIN symbol USING (id)
),
-- The symbols around the target. Memories are listed by `rank`, lowest first.
related (rank, relation, id) AS (
    SELECT 0, 'about', id FROM target_symbol
    UNION
    SELECT 1, 'about its member', member.id
    FROM target_symbol
    JOIN symbol AS member ON member.parent_id = target_symbol.id
    UNION
    SELECT 2, 'about its caller', use.dependent_id
    FROM target_symbol
    CROSS JOIN resolved_use AS use ON use.symbol_id = target_symbol.id
    WHERE use.kind = 'call'
    UNION
    SELECT 3, 'about its callee', use.symbol_id
    FROM target_symbol
    CROSS JOIN resolved_use AS use ON use.dependent_id = target_symbol.id
    WHERE use.kind = 'call'
    UNION
    SELECT 2, 'about the linked', use.dependent_id
    FROM target_symbol
    CROSS JOIN link_use AS use ON use.symbol_id = target_symbol.id
    WHERE use.kind != 'call' AND use.certainty = 'certain'
    UNION
    SELECT 3, 'about the linked', use.symbol_id
    FROM target_symbol
    CROSS JOIN link_use AS use ON use.dependent_id = target_symbol.id
    WHERE use.kind != 'call' AND use.certainty = 'certain'
    UNION
    SELECT 4, 'about the enclosing', id FROM enclosing
),
target_path (path) AS (SELECT coalesce((SELECT path FROM target_symbol), :target)),
-- The target's path, and each folder above it. The inner rtrim() cuts a path at its last slash.
enclosing_path (path) AS (
    SELECT path FROM target_path
    UNION
    SELECT rtrim(rtrim(path, replace(path, '/', '')), '/') FROM enclosing_path
),
tied (rank, why, memory_seq) AS (
    SELECT related.rank, related.relation || ' ' || symbols.qualified_name, anchor.memory_seq
    FROM related
    CROSS JOIN symbol_or_name AS symbols USING (id)
    CROSS JOIN anchor ON anchor.path = symbols.path AND anchor.name = symbols.qualified_name
    WHERE anchor.line = symbols.line

    UNION ALL
    SELECT iif(anchor.path = :target, 0, 5), 'about ' || anchor.pattern, anchor.memory_seq
    FROM target_path AS target
    CROSS JOIN enclosing_path
    CROSS JOIN patterned_anchor AS anchor ON anchor.path = enclosing_path.path
    WHERE anchor.name IS NULL AND (anchor.glob IS NULL OR EXISTS (
        SELECT 1 FROM file
        WHERE file.path >= target.path AND file.path < target.path || char(0x10ffff)
          AND within(file.path, target.path) AND within_glob(file.path, anchor.path, anchor.glob)
    ))

    -- Everything inside a path. The range, up to the last character of Unicode, can use an index.
    UNION ALL
    SELECT 1, 'about ' || coalesce(name, pattern), memory_seq
    FROM patterned_anchor
    WHERE typeof(:target) = 'text'
      AND path >= :target AND path < :target || char(0x10ffff)
      AND within(path, :target)
),
-- SQLite takes `why` from the row that has the minimum.
nearest AS (SELECT memory_seq, min(rank) AS rank, why FROM tied GROUP BY memory_seq)
SELECT memory.id, memory.handle, memory.type, memory.title, memory.body, memory.reason,
       memory.importance, memory.stale, memory.marks, nearest.why
FROM nearest
CROSS JOIN in_force ON in_force.seq = nearest.memory_seq AND in_force.viewer = :session
CROSS JOIN memories AS memory ON memory.id = in_force.id
ORDER BY memory.is_mined, nearest.rank, nearest.why, memory.importance DESC, memory.at DESC;
