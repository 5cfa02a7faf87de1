-- List what a type inherits from, and what inherits from it.
--
-- For a method, it lists the methods that it overrides and those that override it. Only
-- definitions in the repository are shown, nearest first. For a library's class or method, it lists
-- the descendants.
--
-- :symbol  symbol  A class, interface, trait or method, of the repository or of a library.
--
-- given: uses of :symbol
-- group: {relation}s
-- row: {path}:{line} {qualified_name}[ (distance {distance:unless=1})]
-- empty: it has no ancestors or descendants in the repository
-- example: loom query hierarchy Cart
WITH RECURSIVE
-- Code can be written to inherit in a circle, so the walk stops after 50 steps.
walk (id, relation, distance) AS (
    VALUES (:symbol, 'ancestor', 0), (:symbol, 'descendant', 0)
    UNION
    SELECT value ->> 'user_id', 'descendant', 1
    FROM json_each(:uses)
    WHERE value ->> 'kind' IN ('inherits', 'overrides')
    UNION
    SELECT inheritance.parent_id, walk.relation, walk.distance + 1
    FROM walk
    CROSS JOIN inheritance ON inheritance.child_id = walk.id
    WHERE walk.relation = 'ancestor' AND walk.distance < 50
    UNION
    SELECT inheritance.child_id, walk.relation, walk.distance + 1
    FROM walk
    CROSS JOIN inheritance ON inheritance.parent_id = walk.id
    WHERE walk.relation = 'descendant' AND walk.distance < 50
)
SELECT walk.relation, min(walk.distance) AS distance,
       symbols.qualified_name, symbols.kind, symbols.path, symbols.line
FROM walk
CROSS JOIN symbols ON symbols.id = walk.id
WHERE walk.id IS NOT :symbol
GROUP BY walk.relation, walk.id
ORDER BY walk.relation, min(walk.distance), symbols.path, symbols.line;
