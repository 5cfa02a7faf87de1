-- The rules and decisions in the journals whose code is gone, as findings for `loom doctor`.
SELECT 'warning' AS level, 'rules' AS "check",
       m.handle || ' is about code that does not exist: `'
           || group_concat(coalesce(a.name, a.path), '`, `') || '`' AS problem,
       'tie it to other code with `loom memory patch confirm ' || m.handle
           || '`, or deprecate it' AS mend
FROM anchors AS a
JOIN effective_memories AS m ON m.id = a.memory_id
WHERE a.state = 'gone'
  AND m.type IN ('constraint', 'warning', 'security_policy', 'decision', 'architecture')
  AND NOT m.is_mined
  AND m.id NOT GLOB 'mem_source*'
GROUP BY m.handle;
