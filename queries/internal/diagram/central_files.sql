-- The files of code under a :path, by how many others there they use and are used by.
WITH own AS MATERIALIZED (SELECT id, path FROM file WHERE grammar IS NOT NULL AND within(path, :path) AND (path = :path OR NOT is_test AND is_own(path))),
pair AS MATERIALIZED (
    SELECT file_id AS source, target_id >> 20 AS target FROM edge WHERE file_id IN (SELECT id FROM own) AND target IN (SELECT id FROM own)
    UNION SELECT file_id, target_id FROM import WHERE file_id IN (SELECT id FROM own) AND target_id IN (SELECT id FROM own)
),
ends AS (
    SELECT source AS id, 1 AS uses, 0 AS users FROM pair WHERE source != target
    UNION ALL SELECT target, 0, 1 FROM pair WHERE source != target
    UNION ALL SELECT id, 0, 0 FROM own WHERE path = :path
)
SELECT id FROM ends JOIN own USING (id) GROUP BY id ORDER BY (1 + sum(uses)) * (1 + sum(users)) DESC, path;
