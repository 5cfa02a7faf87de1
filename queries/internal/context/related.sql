-- The members, bases, subtypes, callees, callers, tests and links of the symbol with an :id, the
-- most used first. `total` is how many have that relation, of which at most :limit are given.
WITH self_or_member (id) AS (
    SELECT :id
    UNION ALL
    SELECT id FROM symbol WHERE parent_id = :id AND NOT is_unlisted
),
caller (id) AS (
    SELECT DISTINCT dependent_id
    FROM resolved_use
    WHERE symbol_id = :id AND kind = 'call' AND dependent_id != :id
),
-- The routes, jobs and the like that run it, and the templates that call it.
trigger_name (id) AS (
    SELECT DISTINCT dependent_id
    FROM control_link_use
    WHERE symbol_id = :id AND dependent_id IN (SELECT id FROM app_name) AND certainty = 'certain'
),
-- A test reaches a class through its methods, and a helper through its callers, if those are few.
reaching (id, distance) AS (
    SELECT u.dependent_id, 1
    FROM self_or_member
    CROSS JOIN resolved_use AS u ON u.symbol_id = self_or_member.id
    UNION
    SELECT u.dependent_id, 2
    FROM (SELECT id FROM caller WHERE (SELECT count(*) FROM caller) <= 20) AS few
    CROSS JOIN resolved_use AS u ON u.symbol_id = few.id
    UNION
    SELECT u.dependent_id, 2
    FROM trigger_name
    CROSS JOIN resolved_use AS u ON u.symbol_id = trigger_name.id
),
related (relation, id, distance) AS (
    SELECT 'member', id, 0 FROM self_or_member WHERE id != :id
    UNION ALL
    SELECT 'base', parent_id, 0 FROM inheritance WHERE child_id = :id AND parent_id IS NOT NULL
    UNION ALL
    SELECT 'subtype', child_id, 0 FROM inheritance WHERE parent_id = :id
    UNION ALL
    SELECT DISTINCT 'callee', target_id, 0 FROM call_edge WHERE source_id = :id AND target_id != :id
    UNION ALL
    SELECT 'caller', id, 0 FROM caller WHERE id NOT IN trigger_name
    UNION ALL
    SELECT 'trigger', id, 0
    FROM trigger_name
    WHERE id NOT IN (SELECT alias_id FROM trigger_name CROSS JOIN route_alias ON route_id = id)
    UNION ALL
    SELECT DISTINCT 'linked', symbol_id, 0
    FROM control_link_use
    WHERE dependent_id = :id AND symbol_id != :id AND certainty = 'certain'
    UNION ALL
    SELECT 'test', id, min(distance) FROM reaching GROUP BY id
),
ranked AS (
    SELECT r.relation, s.id,
           count(*) OVER (PARTITION BY r.relation) AS total,
           row_number() OVER (
               PARTITION BY r.relation
               ORDER BY r.distance,
                        f.is_test,
                        -- Among members, fields and private names come last.
                        r.relation = 'member' AND s.kind = 'field',
                        r.relation = 'member' AND substr(s.name, 1, 1) = '_',
                        (SELECT count(*)
                         FROM (SELECT 1 FROM edge WHERE target_id = s.id LIMIT 30)) DESC,
                        f.path, s.line, s.qualified_name
           ) AS position
    FROM related AS r
    CROSS JOIN symbol AS s USING (id)
    CROSS JOIN file AS f ON f.id = s.file_id
    WHERE CASE r.relation
        WHEN 'test' THEN
            EXISTS (SELECT 1 FROM test_symbol WHERE id = s.id) AND s.id NOT IN self_or_member
        WHEN 'caller' THEN NOT EXISTS (SELECT 1 FROM test_symbol WHERE id = s.id)
        ELSE s.kind NOT IN ('overload', 'prototype') OR r.relation = 'member'
    END
)
SELECT r.relation, r.total,
       s.id, s.name, s.qualified_name, s.kind, s.path, s.line, s.end_line, s.signature, s.doc
FROM ranked AS r
CROSS JOIN symbol_or_name AS s USING (id)
WHERE r.position <= :limit
ORDER BY r.relation, r.position;
