-- List what a type or method inherits from, and what inherits from it.
--
-- :symbol  symbol  A class, interface, trait or method.
--
-- group: {relation}s
-- row: {path}:{line} {qualified_name}[ (distance {distance:unless=1})]
-- empty: nothing in the repository is above or below it
-- example: loom query hierarchy Cart
WITH RECURSIVE walk (id, relation, distance) AS (
    VALUES (:symbol, 'ancestor', 0), (:symbol, 'descendant', 0)
    UNION
    SELECT i.parent_id, walk.relation, walk.distance + 1
    FROM walk CROSS JOIN inheritance AS i ON i.child_id = walk.id
    WHERE walk.relation = 'ancestor' AND walk.distance < 50  -- code can be written to inherit in a circle
    UNION
    SELECT i.child_id, walk.relation, walk.distance + 1
    FROM walk CROSS JOIN inheritance AS i ON i.parent_id = walk.id
    WHERE walk.relation = 'descendant' AND walk.distance < 50
)
SELECT walk.relation, min(walk.distance) AS distance, s.qualified_name, s.kind, s.path, s.line
FROM walk
CROSS JOIN symbols AS s ON s.id = walk.id
WHERE walk.id != :symbol
GROUP BY walk.relation, walk.id
ORDER BY walk.relation, min(walk.distance), s.path, s.line;
