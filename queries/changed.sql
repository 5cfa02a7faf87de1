-- List the symbols that a change touches.
--
-- `change` is added, removed, renamed, moved, signature or modified. Callers are counted in the working tree.
--
-- given: change
-- group: {path}
-- row: {line} {change} {kind} {name}[ (was {old_name})][ (from {old_path})][: callers {callers:unless=0}]
-- empty: no symbol has changed
-- example: loom query changed
SELECT c.value ->> 'path' AS path, c.value ->> 'line' AS line, c.value ->> 'name' AS name, c.value ->> 'kind' AS kind,
       c.value ->> 'change' AS change, c.value ->> 'old_name' AS old_name, c.value ->> 'old_path' AS old_path,
       (SELECT count(DISTINCT coalesce(u.dependent_id, -u.file_id))
        FROM symbols AS s CROSS JOIN resolved_use AS u ON u.symbol_id = s.id
        WHERE s.path = c.value ->> 'path' AND s.qualified_name = c.value ->> 'name' AND u.kind = 'call') AS callers
FROM json_each(:change, '$.symbols') AS c
ORDER BY c.key;
