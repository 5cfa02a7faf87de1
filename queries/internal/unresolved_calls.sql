-- How many calls are written with :name and lead to no definition here.
SELECT count(*) AS calls FROM call_edge WHERE name = :name AND target_id IS NULL;
