-- The functions of the file at :path, in the order of their lines. A test that is a block, as in
-- JavaScript, counts as one.
SELECT f.path, s.name, s.qualified_name, s.line, s.end_line, s.body AS body_hash,
       s.kind = 'test' AS is_test_block,
       s.parent_id IS NULL AND s.kind = 'function' AS is_free,
       EXISTS (
           WITH RECURSIVE enclosing (parent_id, has_computed_title) AS (
               SELECT s.parent_id, s.has_computed_title
               UNION ALL
               SELECT parent.parent_id, parent.has_computed_title
               FROM enclosing CROSS JOIN symbol AS parent ON parent.id = enclosing.parent_id
           )
           SELECT 1 FROM enclosing WHERE has_computed_title
       ) AS has_computed_title
FROM file AS f
CROSS JOIN symbol AS s ON s.file_id = f.id
WHERE f.path = :path AND s.kind IN ('function', 'method', 'property', 'test', 'suite', 'hook')
ORDER BY s.line, s.end_line DESC, s.id;
