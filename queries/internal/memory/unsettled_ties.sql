-- The anchors whose code may not be where it was last seen. The path '' stands for every file.
SELECT * FROM anchor WHERE state != 'bound' AND state = 'new'
UNION ALL
SELECT a.* FROM (SELECT 1 FROM touched_file LIMIT 1) CROSS JOIN anchor AS a WHERE a.state != 'bound' AND a.state = 'lost'
UNION ALL
SELECT a.* FROM touched_file AS t CROSS JOIN anchor AS a ON a.path = t.path
WHERE a.state = 'bound' AND NOT EXISTS (SELECT 1 FROM touched_file WHERE path = '')
UNION ALL
SELECT a.* FROM touched_file AS t CROSS JOIN anchor AS a WHERE t.path = '' AND a.state = 'bound';
