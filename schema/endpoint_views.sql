-- The views of routes and channels. The rules of views.sql hold.

-- Private: each endpoint, with the symbol that its target defines or names.
CREATE VIEW bound_endpoint AS
SELECT *, coalesce(
    (
        SELECT id FROM symbol
        WHERE file_id = endpoint.file_id AND name = endpoint.target AND line = endpoint.target_line
          AND NOT is_unlisted
    ),
    (
        SELECT target_id FROM edge
        WHERE file_id = endpoint.file_id
          AND line = endpoint.target_line
          AND name = endpoint.target
          AND kind IN (SELECT id FROM edge_kind WHERE name IN ('call', 'reference'))
          AND target_id IS NOT NULL
    )
) AS symbol_id
FROM endpoint;

-- One row per HTTP method and full path. `handler` is null for a function without a name.
CREATE VIEW routes AS
WITH RECURSIVE
-- A router is known by its file and its name there.
router AS MATERIALIZED (
    SELECT DISTINCT file_id, router AS name FROM endpoint WHERE role NOT IN ('emits', 'listens')
),
-- The mounts that name their child router.
named_mount AS MATERIALIZED (
    SELECT parent.file_id, parent.router, parent.role, parent.path,
           child.file_id AS child_file, child.name AS child
    FROM bound_endpoint AS parent
    LEFT JOIN symbol ON symbol.id = parent.symbol_id
    JOIN router AS child
        ON child.file_id = coalesce(symbol.file_id, parent.file_id)
        AND child.name = coalesce(symbol.name, parent.target)
    WHERE parent.role IN ('mount', 'remount')
      AND (child.file_id, child.name) != (parent.file_id, parent.router)
),
-- The other mounts name a module, which stands for those of its routers that it does not mount
-- itself.
mount AS MATERIALIZED (
    SELECT * FROM named_mount
    UNION
    SELECT parent.file_id, parent.router, parent.role, parent.path, child.file_id, child.name
    FROM endpoint AS parent
    JOIN router AS child ON child.file_id IN (
        SELECT target_id FROM import WHERE file_id = parent.file_id AND module = parent.module
        -- Django names the module in a string, which is not an import.
        UNION
        SELECT router.file_id
        FROM router
        CROSS JOIN file ON file.id = router.file_id
        WHERE '/' || file.path GLOB '*/' || replace(parent.module, '.', '/') || '.py'
           OR '/' || file.path GLOB '*/' || replace(parent.module, '.', '/') || '/__init__.py'
    )
    WHERE parent.module IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM named_mount
        WHERE named_mount.child_file = child.file_id
          AND named_mount.child = child.name
          AND named_mount.file_id = child.file_id
    )
),
-- The prefix that a router gives itself.
declared_prefix AS MATERIALIZED (
    SELECT file_id, router, rtrim(max(path), '/') AS path
    FROM endpoint
    WHERE role = 'prefix'
    GROUP BY file_id, router
),
-- Each router with each full prefix that it answers under, from the unmounted routers down.
reached (file_id, router, prefix, depth) AS (
    SELECT router.file_id, router.name, coalesce(declared.path, ''), 0
    FROM router
    LEFT JOIN declared_prefix AS declared
        ON declared.file_id = router.file_id AND declared.router = router.name
    WHERE NOT EXISTS (SELECT 1 FROM mount WHERE child_file = router.file_id AND child = router.name)
    UNION
    SELECT mount.child_file, mount.child,
           reached.prefix || rtrim(mount.path, '/')
               || iif(mount.role = 'remount', '', coalesce(declared.path, '')),
           reached.depth + 1
    FROM reached
    JOIN mount ON mount.file_id = reached.file_id AND mount.router = reached.router
    LEFT JOIN declared_prefix AS declared
        ON declared.file_id = mount.child_file AND declared.router = mount.child
    -- Routers can be mounted in a circle.
    WHERE reached.depth < 6
)
SELECT DISTINCT
       route.verb AS method,
       coalesce(nullif(replace(reached.prefix || route.path, '//', '/'), ''), '/') AS route,
       file.path, route.line,
       coalesce(symbol.qualified_name, route.target) AS handler,
       route.symbol_id AS handler_id
FROM reached
JOIN bound_endpoint AS route
    ON route.file_id = reached.file_id AND route.router = reached.router AND route.role = 'route'
JOIN file ON file.id = route.file_id
LEFT JOIN symbol ON symbol.id = route.symbol_id;

-- One row per place that emits on a channel or listens to it. `symbol` is the listener, or else the
-- function around the place.
CREATE VIEW channels AS
SELECT place.path AS channel, place.role, file.path, place.line,
       coalesce(listener.qualified_name, (
           SELECT qualified_name FROM symbol
           WHERE file_id = place.file_id
             AND place.line BETWEEN line AND end_line
             AND kind IN ('function', 'method')
           ORDER BY line DESC
       )) AS symbol
FROM bound_endpoint AS place
JOIN file ON file.id = place.file_id
LEFT JOIN symbol AS listener ON listener.id = place.symbol_id
WHERE place.role IN ('emits', 'listens');
