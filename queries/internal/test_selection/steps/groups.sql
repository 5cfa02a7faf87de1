-- The steps from some :groups to the places that they stand for. A group is a JSON object, which
-- members.sql and requests.sql write. graph.rs explains the columns.
WITH
base AS MATERIALIZED (
    SELECT value AS key, value ->> 'overridden' AS id, value ->> 'module' AS module
    FROM json_each(:groups)
    WHERE value ->> 'overridden' IS NOT NULL
),
named AS MATERIALIZED (
    SELECT value AS key, CAST(value ->> 'name' AS TEXT) AS name,
           value ->> 'is_member' AS is_member, value ->> 'dialect' AS dialect,
           value ->> 'project' AS project
    FROM json_each(:groups)
    WHERE value ->> 'name' IS NOT NULL
),
-- The unknown references have no index, so they are read once for all the names.
reference AS MATERIALIZED (
    SELECT * FROM unknown_reference WHERE name IN (SELECT name FROM named)
),
use_by_name (key, dialect, project, source_id, file_id, line) AS (
    SELECT named.key, named.dialect, named.project, call.source_id, call.file_id, call.line
    FROM named CROSS JOIN unknown_edge AS call ON call.name = named.name
    WHERE NOT (named.is_member AND call.is_bare)

    UNION ALL
    SELECT named.key, named.dialect, named.project, use.source_id, use.file_id, use.line
    FROM named JOIN reference AS use ON use.name = named.name
    WHERE named.is_member

    -- A class fits a protocol, or one of TypeScript's interfaces, without saying so.
    UNION ALL
    SELECT named.key, named.dialect, named.project, call.dependent_id, call.file_id, call.line
    FROM named
    CROSS JOIN symbol AS method ON method.name = named.name
    CROSS JOIN symbol AS type ON type.id = method.parent_id
    CROSS JOIN file ON file.id = type.file_id
    CROSS JOIN virtual_call AS call ON call.method_id = method.id
    WHERE named.is_member AND (
        file.language = 'python' AND type.signature GLOB '*[( .]Protocol[^a-zA-Z]*'
        OR file.language = 'typescript' AND type.kind IN ('interface', 'type')
    )
)
SELECT base.key AS used, coalesce(e.source_id, -e.file_id) AS user, e.line,
       'member_of_group' AS reason, NULL AS condition
FROM base
CROSS JOIN edge AS e ON e.target_id = base.id
CROSS JOIN edge_kind AS k ON k.id = e.kind
WHERE (
        k.use_kind = 'reference'
        OR k.use_kind = 'call' AND e.form = (SELECT id FROM call_form WHERE name = 'on_value')
    )
  AND NOT EXISTS (SELECT 1 FROM unlinked_file WHERE project = base.module AND file_id = e.file_id)

UNION ALL
SELECT use.key, coalesce(use.source_id, -use.file_id), use.line, 'member_of_group', NULL
FROM use_by_name AS use
CROSS JOIN file ON file.id = use.file_id
WHERE file.dialect = use.dialect
  AND NOT EXISTS (SELECT 1 FROM unlinked_file WHERE project = use.project AND file_id = use.file_id)

-- The tests that request an address which the application has made: they follow a redirect, or
-- give a client an address that loom cannot read.
UNION ALL
SELECT g.value, coalesce(e.source_id, -e.file_id), e.line, 'member_of_group', NULL
FROM json_each(:groups) AS g
CROSS JOIN file ON file.is_test
CROSS JOIN edge AS e ON e.file_id = file.id
WHERE g.value ->> 'follows_addresses' AND (
    e.name IN ('assertRedirects', 'follow_redirect!')
    OR e.name IN ('get', 'post', 'put', 'patch', 'delete')
        AND (SELECT path FROM library_symbol WHERE id = e.library_symbol_id) LIKE '%client.%'
        AND NOT EXISTS (
            SELECT 1 FROM app_use
            WHERE file_id = e.file_id AND source_id = e.source_id AND +kind IN ('route', 'url')
        )
)
UNION ALL
SELECT g.value, coalesce(use.source_id, -use.file_id), use.line, 'member_of_group', NULL
FROM json_each(:groups) AS g CROSS JOIN app_use AS use ON use.kind = 'redirect'
WHERE g.value ->> 'follows_addresses';
