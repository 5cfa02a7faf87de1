-- What the index holds.
SELECT (SELECT count(*) FROM file) AS files,
       (SELECT count(grammar) FROM file) AS parsed,
       (SELECT count(*) FROM symbol WHERE kind NOT IN ('name', 'test', 'suite', 'hook')) AS symbols,
       (SELECT count(*) FROM import) AS imports,
       (SELECT count(*) FROM in_force WHERE viewer = '') AS memories,
       count(*) AS calls,
       count(target_id) AS resolved,
       count(*) FILTER (WHERE target_id IS NULL AND NOT unknown) AS external,
       count(*) FILTER (WHERE unknown) AS unknown
FROM call_edge;
