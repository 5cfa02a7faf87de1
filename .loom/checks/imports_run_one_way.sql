-- A module uses only those above it in the map of CONTRIBUTING.md.
--
-- row: {path}:{line} uses {target}
WITH
layer AS (
    SELECT key AS depth, 'src/' || value AS module
    FROM json_each('[
        "error", "text", "http", "facts", "frameworks",
        "lang", "resolve", "link", "store", "repo",
        "libraries", "transcripts", "models", "index", "memory", "context", "change", "hosts",
        "guidance", "workspace", "doctor", "commands", "frontends", "fuzz"
    ]')
),
layered_file AS (
    SELECT path,
           (SELECT depth FROM layer WHERE within(path, module) OR path = module || '.rs') AS depth
    FROM files
    WHERE path GLOB 'src/*.rs' AND path NOT IN ('src/lib.rs', 'src/main.rs')
),
dependency AS (
    SELECT path, line, target_path AS target FROM imports
    UNION
    SELECT path, line, callee_path FROM calls
    UNION
    SELECT refs.path, refs.line, symbols.path FROM refs JOIN symbols ON symbols.id = refs.target_id
)
SELECT dependency.*
FROM dependency
JOIN layered_file AS user USING (path)
JOIN layered_file AS used ON used.path = dependency.target
WHERE used.depth > user.depth
UNION ALL
SELECT path, 1, 'a module that this rule does not list' FROM layered_file WHERE depth IS NULL
ORDER BY 1, 2;
