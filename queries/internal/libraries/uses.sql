-- The uses of the library symbols with some :ids, which a subject with this :path covers. :paths
-- are all its spellings, and :owners are those of the module or type that holds it. Unless it is a
-- package, it has a last :name. A use that loom could not resolve must be in one of its :dialects.
WITH RECURSIVE
-- The classes that inherit from the subject's owner, however indirectly.
subclass (id) AS (
    SELECT use.dependent_id
    FROM library_symbol AS owner
    CROSS JOIN library_use AS use ON use.library_symbol_id = owner.id
    WHERE owner.path IN (SELECT value FROM json_each(:owners)) AND use.kind = 'inherits'
    UNION
    SELECT edge.source_id
    FROM subclass
    CROSS JOIN inherits_edge AS edge ON edge.target_id = subclass.id
),
-- A call is possible if loom cannot tell its target. If the subject is a member of a type, so are a
-- call on an external value whose class is not known, and a mention on an unknown value.
same_name AS (
    SELECT 'call' AS kind, source_id, file_id, line, column, name
    FROM unknown_edge
    WHERE name = :name
      AND kind = (SELECT id FROM edge_kind WHERE name = 'call')
      AND NOT (is_bare AND :is_method)
    UNION ALL
    SELECT 'reference', source_id, file_id, line, column, name
    FROM unknown_reference
    WHERE :is_method AND name = :name
    UNION ALL
    SELECT 'call', source_id, file_id, line, column, name
    FROM call_edge
    WHERE :is_method AND name = :name
      AND NOT unknown AND target_id IS NULL AND library_symbol_id IS NULL
),
-- A name that a file has from one of several open namespaces is stored without any. It may be the
-- subject if the file imports the subject's namespace.
unqualified AS (
    SELECT symbol.id, namespace.id AS namespace_id
    FROM library_symbol AS namespace
    CROSS JOIN library_symbol AS symbol
    WHERE instr(:path, namespace.path || '.') = 1
      AND namespace.dialect IN ('jvm', 'csharp') AND symbol.dialect = namespace.dialect
      AND instr(namespace.path || '.' || symbol.path || '.', :path || '.') = 1
),
use (symbol, kind, certainty, user_id, file_id, line, column, end_column) AS (
    SELECT symbol.path, use.kind, 'certain', use.dependent_id, use.file_id, use.line, use.column,
           use.end_column
    FROM json_each(:ids) AS wanted
    CROSS JOIN library_symbol AS symbol ON symbol.id = wanted.value
    CROSS JOIN library_use AS use ON use.library_symbol_id = symbol.id
    UNION ALL
    SELECT :path, 'overrides', iif(:is_declared OR :ids != '[]', 'certain', 'possible'),
           method.id, method.file_id, method.line, method.column,
           method.column + length(method.name)
    FROM subclass
    CROSS JOIN symbol AS method ON method.parent_id = subclass.id
    WHERE method.name = :name AND method.kind = 'method'
    UNION ALL
    SELECT :path, use.kind, 'possible', use.source_id, use.file_id, use.line, use.column,
           use.column + length(use.name)
    FROM same_name AS use
    CROSS JOIN file ON file.id = use.file_id
    WHERE file.dialect IN (SELECT value FROM json_each(:dialects))
    UNION ALL
    SELECT :path, use.kind, 'possible', use.dependent_id, use.file_id, use.line, use.column,
           use.end_column
    FROM unqualified
    CROSS JOIN library_use AS use ON use.library_symbol_id = unqualified.id
    WHERE EXISTS (
        SELECT 1 FROM import
        WHERE file_id = use.file_id AND library_symbol_id = unqualified.namespace_id
    )
)
SELECT use.*, file.path, user.qualified_name AS user,
       iif(use.symbol IN (SELECT value FROM json_each(:paths)), NULL, use.symbol) AS member
FROM use
CROSS JOIN file ON file.id = use.file_id
LEFT JOIN symbol AS user ON user.id = use.user_id
ORDER BY use.certainty, file.path, use.line, use.column, use.kind, use.symbol;
