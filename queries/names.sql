-- List what the application names by strings: routes, templates, settings, variables and more.
--
-- Each row is one declaration, or the first use of a name that nothing in the repository declares.
-- A `…` stands for a part that is only known at run time. Any of these names can be given to
-- `usages`, `impact`, `tests` and `loom show`, if need be as KIND:NAME.
--
-- :text   text?      Part of a name, in any letter case.
-- :kind   text = ""  Only this kind, such as route, url, template, env, setting or translation.
-- :path   path = ""  Only in this file or folder.
-- :tests  flag       Also list the names in test files.
--
-- group: {kind}
-- row: {name}[ -> {handler}] {path}:{line}[ ({state:unless=declared})][: uses {uses:unless=0}]
-- empty: no name was found
-- example: loom query names --kind route
WITH
listed_file AS MATERIALIZED (
    SELECT id, path FROM file WHERE within(path, :path) AND (:tests OR NOT is_test)
),
undeclared_use AS (
    SELECT use.kind, use.key, file.path, use.line, use.column, use.rule,
           count(*) OVER (PARTITION BY use.kind, use.key) AS uses,
           row_number() OVER (PARTITION BY use.kind, use.key ORDER BY file.path, use.line) AS rank
    FROM app_use AS use
    JOIN listed_file AS file ON file.id = use.file_id
    WHERE NOT EXISTS (SELECT 1 FROM app_link WHERE file_id = use.file_id AND use_seq = use.seq)
      AND NOT use.has_holes
      -- What a convention merely looks for is no name of the application.
      AND (use.column IS NOT NULL OR NOT use.is_optional)
),
name AS (
    SELECT kind, name, 'declared' AS state, handler, path, line, column,
           (SELECT count(*) FROM app_link WHERE name_id = names.id) AS uses, rule
    FROM names
    WHERE path IN (SELECT path FROM listed_file)
    UNION ALL
    SELECT kind, key,
           -- A project's translations may all be in languages or formats that are not indexed.
           iif(kind = 'translation' AND kind NOT IN (SELECT kind FROM app_name),
               'no translations were read', 'not declared'),
           NULL, path, line, column, uses, rule
    FROM undeclared_use
    WHERE rank = 1
)
SELECT * FROM name
WHERE (:kind IS NULL OR kind = lower(:kind)) AND holds(name, :text)
ORDER BY kind, name IS NOT :text, name, path, line, handler;
