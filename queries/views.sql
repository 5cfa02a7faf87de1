-- List the public views and their columns.
--
-- You can read these with `loom sql`, or with any SQLite client. A later release may add views and
-- columns, but will not change these. Every other table and view is private.
--
-- row: {view}: {columns}
-- example: loom query views
SELECT public_view.name AS view,
       (SELECT group_concat(name, ', ') FROM pragma_table_info(public_view.name)) AS columns
FROM sqlite_schema AS public_view
WHERE public_view.type = 'view' AND public_view.name IN (
    -- The code.
    'files', 'languages', 'symbols', 'imports', 'calls', 'refs', 'inheritance', 'overrides',
    'callers', 'impact_edges', 'library_uses', 'dependencies',
    -- What the application names by strings.
    'names', 'name_uses', 'links', 'routes', 'channels',
    -- What really ran.
    'executed_symbols', 'test_executions', 'line_coverage',
    -- Memory, and the audit.
    'memories', 'effective_memories', 'patches', 'anchors', 'sessions', 'audit',
    -- History, and reviews.
    'commits', 'commit_files', 'churn', 'cochanges', 'runs', 'findings'
)
ORDER BY public_view.name;
