-- List the public views and their columns.
--
-- row: {view}: {columns}
-- example: loom query views
SELECT v.name AS view, (SELECT group_concat(name, ', ') FROM pragma_table_info(v.name)) AS columns
FROM sqlite_schema AS v
WHERE v.type = 'view' AND v.name IN (
    'files', 'languages', 'symbols', 'imports', 'calls', 'refs', 'inheritance', 'overrides', 'callers', 'impact_edges',
    'routes', 'channels', 'audit', 'memories', 'effective_memories', 'patches', 'anchors', 'sessions',
    'commits', 'commit_files', 'churn', 'cochanges', 'runs', 'findings'
)
ORDER BY v.name;
