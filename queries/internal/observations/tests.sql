-- Each observed test, and how what it ran relates to the code of some :nodes. A node is a symbol's
-- id, which also stands for its members, or a file's id negated. :reindented are the ids of the
-- observed functions whose blocks have changed, which the hash of a body does not show.
WITH
-- Any version counts: what ran a function before an edit is what the edit may break.
target AS MATERIALIZED (
    SELECT function.id
    FROM json_each(:nodes) AS node
    CROSS JOIN symbol ON symbol.id = node.value
    CROSS JOIN file ON file.id = symbol.file_id
    CROSS JOIN observed_function AS function
        ON function.path = file.path
        AND function.name >= symbol.qualified_name AND function.name < symbol.qualified_name || '/'
    WHERE substr(function.name, length(symbol.qualified_name) + 1, 1) IN ('', '.')
    UNION
    SELECT function.id
    FROM json_each(:nodes) AS node
    CROSS JOIN file ON file.id = -node.value
    CROSS JOIN observed_function AS function ON function.path = file.path
),
changed AS MATERIALIZED (
    SELECT id FROM observed_function
    EXCEPT SELECT function_id FROM current_observed_function
    UNION SELECT value FROM json_each(:reindented)
    EXCEPT SELECT id FROM target
)
SELECT id, run_id, path, name, is_complete,
       id IN (SELECT test_id FROM observed_execution WHERE function_id IN target) AS ran_target,
       id IN (SELECT test_id FROM observed_execution WHERE function_id IN changed) AS ran_changed
FROM observed_test;
