-- Whether anything defines :name, and whether a file that is not among :paths calls or imports it
-- without loom finding it.
WITH changed_file AS (
    SELECT f.id FROM json_each(:paths) AS p CROSS JOIN file AS f ON f.path = p.value
)
SELECT EXISTS (SELECT 1 FROM symbol WHERE name = :name AND NOT is_unlisted) AS is_defined,
       EXISTS (
           SELECT 1 FROM edge WHERE unknown = 1 AND name = :name AND file_id NOT IN changed_file
       ) OR EXISTS (
           SELECT 1 FROM import
           WHERE module = :name AND target_id IS NULL AND file_id NOT IN changed_file
       ) AS is_used;
