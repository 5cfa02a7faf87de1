-- The steps from some :nodes that a framework takes without a link: it loads settings, renders a
-- template's blocks, and calls what was registered with it. graph.rs explains the columns.
WITH
reached AS MATERIALIZED (
    SELECT s.id, s.file_id, s.kind, s.line, s.is_annotated, f.is_test, f.dialect
    FROM json_each(:nodes) AS n
    CROSS JOIN symbol AS s ON s.id = n.value
    CROSS JOIN file AS f ON f.id = s.file_id
    WHERE s.kind != 'name'
),
top_level AS MATERIALIZED (
    SELECT n.value AS node, f.id AS file_id, f.path
    FROM json_each(:nodes) AS n CROSS JOIN file AS f ON f.id = -n.value
),
-- The framework reads a setting that names code, and one that the application never reads.
framework_setting AS MATERIALIZED (
    SELECT * FROM reached
    WHERE NOT is_test
      AND EXISTS (
          SELECT 1 FROM app_name
          WHERE symbol_id = reached.id AND symbol_id != id AND +kind = 'setting'
      )
      AND (
          EXISTS (
              SELECT 1
              FROM link_use AS link CROSS JOIN symbol AS target ON target.id = link.symbol_id
              WHERE link.dependent_id = reached.id
                AND target.kind IN ('class', 'function', 'method')
          )
          OR reached.kind IN ('constant', 'variable') AND NOT EXISTS (
              SELECT 1 FROM resolved_use WHERE symbol_id = reached.id AND file_id != reached.file_id
          )
      )
),
-- What only a framework can call, since no code mentions it and no route runs it.
uncalled AS MATERIALIZED (
    SELECT * FROM reached
    WHERE NOT is_test AND NOT EXISTS (
        SELECT 1
        FROM edge AS e CROSS JOIN symbol AS user ON user.id = e.source_id
        WHERE e.target_id = reached.id AND (
            user.signature = 'route' OR e.kind != (SELECT id FROM edge_kind WHERE name = 'runs')
        )
    )
)
SELECT setting.id AS used, -f.id AS user, NULL AS line, 'setting' AS reason, NULL AS condition
FROM framework_setting AS setting
CROSS JOIN file AS f ON f.is_test AND f.dialect = setting.dialect
WHERE NOT EXISTS (SELECT 1 FROM separate_files WHERE file_id = setting.file_id AND other_id = f.id)

UNION ALL
SELECT conftest.node, -f.id, NULL, 'conftest', NULL
FROM top_level AS conftest
CROSS JOIN file AS f ON f.is_test AND f.language = 'python' AND f.id != conftest.file_id
WHERE '/' || conftest.path GLOB '*/conftest.py'
  AND substr(f.path, 1, length(conftest.path) - length('conftest.py')) || 'conftest.py'
      = conftest.path

UNION ALL
SELECT block.id, template.symbol_id, NULL, 'nested', NULL
FROM reached AS block
CROSS JOIN whole_file_name AS template
    ON template.id BETWEEN block.file_id << 20 AND ((block.file_id + 1) << 20) - 1
WHERE block.kind = 'section'

-- A decorator registers a function with what it names, as in `@receiver(saved, sender=Order)` or
-- `@app.after_request`. A field stands for its class.
UNION ALL
SELECT uncalled.id, iif(holder.kind = 'field', holder.parent_id, holder.id), NULL,
       'registered', NULL
FROM uncalled
CROSS JOIN reference_edge AS e ON e.source_id = uncalled.id AND e.line < uncalled.line
CROSS JOIN symbol AS holder ON holder.id = e.target_id
WHERE uncalled.is_annotated AND uncalled.kind = 'function'
  AND (
      holder.kind IN ('class', 'variable', 'constant')
      OR holder.kind = 'field' AND holder.parent_id IS NOT NULL
      OR holder.kind = 'function' AND holder.is_annotated
  )

-- The class may also be a library's, as in `@receiver(saved, sender=User)`.
UNION ALL
SELECT uncalled.id, use.source_id, use.line, 'registered', NULL
FROM uncalled
CROSS JOIN reference_edge AS e ON e.source_id = uncalled.id AND e.line < uncalled.line
CROSS JOIN library_symbol AS class ON class.id = e.library_symbol_id
CROSS JOIN library_symbol AS part ON instr(part.path || '.', class.path || '.') = 1
CROSS JOIN edge AS use ON use.library_symbol_id = part.id
WHERE uncalled.is_annotated AND uncalled.kind = 'function' AND class.name GLOB '[A-Z][a-z]*'
  AND use.source_id != uncalled.id

-- A call at the top level of a file registers too, as in `app.use(audit)` or `add_handlers(app)`.
UNION ALL
SELECT uncalled.id, holder.id, NULL, 'registered', NULL
FROM uncalled
CROSS JOIN edge AS mention ON mention.target_id = uncalled.id AND +mention.source_id IS NULL
CROSS JOIN reference_edge AS e ON e.file_id = mention.file_id AND e.line = mention.line
CROSS JOIN symbol AS holder ON holder.id = +e.target_id
WHERE holder.kind IN ('variable', 'constant') AND holder.id != uncalled.id
  AND EXISTS (SELECT 1 FROM call_edge WHERE file_id = mention.file_id AND line = mention.line);
