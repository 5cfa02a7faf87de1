-- For each of some :nodes, the mock or the one of some :paths whose loading may run it: its own
-- file, or one whose top level names it, as `program.action(build)` does.
WITH
node (id) AS (SELECT value FROM json_each(:nodes)),
place (node, file_id) AS (
    SELECT id, iif(id < 0, -id, (SELECT file_id FROM symbol WHERE id = node.id)) FROM node
    UNION
    SELECT node.id, e.file_id
    FROM node CROSS JOIN reference_edge AS e ON e.target_id = node.id AND +e.source_id IS NULL
)
SELECT place.node, f.id AS file_id, f.path
FROM place CROSS JOIN file AS f ON f.id = place.file_id
WHERE f.path IN (SELECT value FROM json_each(:paths)) OR '/' || f.path GLOB '*/__mocks__/*'
ORDER BY f.path, place.node;
