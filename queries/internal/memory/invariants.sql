-- The rules that the ledger's tables break, as findings for `loom doctor`.
WITH repair (command) AS (SELECT 'loom doctor --repair')
SELECT 'fault' AS level, 'ledger' AS "check",
       m.handle || ' is stored as ' || m.status || ', but its patches make it ' || s.status
           AS problem,
       command AS mend
FROM memory AS m JOIN memory_status AS s USING (id), repair
WHERE m.status != s.status

UNION ALL
SELECT 'fault', 'ledger', 'the tables differ from the record ' || r.id, command
FROM record AS r LEFT JOIN memory AS m USING (seq) LEFT JOIN patch AS p USING (seq), repair
WHERE (r.kind = 'memory' AND m.title IS NOT r.json ->> 'title')
   OR (r.kind = 'patch' AND (p.id IS NULL OR EXISTS (
          SELECT value FROM json_each(r.json, '$.targets')
          EXCEPT SELECT memory_id FROM patch_link WHERE patch_id = r.id
      )))

UNION ALL
SELECT 'fault', 'ledger', handle || ' has no record', command
FROM memory, repair
WHERE seq NOT IN (SELECT seq FROM record)

UNION ALL
SELECT 'fault', 'search', 'the search index lacks ' || handle, command
FROM memory, repair
WHERE status != 'purged' AND seq NOT IN (SELECT id FROM memory_words_docsize)

UNION ALL
SELECT 'fault', 'references', patch_id || ' names ' || memory_id || ', which is not here',
       'bring it in: loom memory sync, on the branch that has it, or loom memory import'
FROM patch_link
-- A memory that follows a file is here only while the file has it.
WHERE memory_id NOT IN (SELECT id FROM record) AND memory_id NOT GLOB 'mem_source*'

UNION ALL
SELECT 'warning', 'conflicts', handle || ' is in conflict, and not in force',
       'loom memory patch resolve_conflict ' || handle
FROM memory
WHERE status = 'conflict_pending' OR id IN (SELECT memory_id FROM key_rivalry)

UNION ALL
SELECT DISTINCT 'warning', 'sharing',
       handle || ' is corrected or withdrawn in .loom/memory/, and not in force', 'loom memory sync'
FROM outdated_memory;
