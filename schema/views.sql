-- The public views of the code. Columns and views may be added, but are never changed or removed.
--
-- These rules hold for every file of views:
-- - SQLite 3.40's stock shell must be able to read them. One newer construct in one view would lock
--   it out of the whole file. It lacks loom's own functions too.
-- - A view is public if queries/views.sql lists it.
-- - Paths are relative to the root, and lines start at 1.
-- - `column` and `end_column` are those of a name's first character and of the one after its last.
--   They count characters from 1, and are null where the name is implied and not written.
-- - CROSS JOIN fixes the order in which SQLite reads the tables.

-- One row per file that is not ignored. `lines` is null for a file that was never opened.
CREATE VIEW files AS
SELECT path, language, lines, is_test, skipped, partial
FROM file;

-- One row per language that loom reads. `level` is full, outline, pack or patterns.
CREATE VIEW languages AS
SELECT grammar.language AS name, grammar.level, group_concat(grammar.extensions, ' ') AS extensions,
       coalesce(counted.files, 0) AS files
FROM grammar
LEFT JOIN (SELECT language, count(*) AS files FROM file GROUP BY language) AS counted
    USING (language)
GROUP BY grammar.language;

-- One row per definition. `line` is the line of its name. An `id` may change with any update.
CREATE VIEW symbols AS
SELECT symbol.id, symbol.name, symbol.qualified_name, symbol.kind, file.path, symbol.line,
       symbol.end_line, symbol.signature, symbol.doc, symbol.parent_id,
       symbol.column, symbol.column + length(symbol.name) AS end_column
FROM symbol
JOIN file ON file.id = symbol.file_id
WHERE symbol.kind NOT IN ('name', 'test', 'suite', 'hook');

-- One row per imported module. `target_path` is null if the module is not in the repository.
-- `package` is the dependency that it is imported from, and is null for the standard library.
CREATE VIEW imports AS
SELECT file.path, import.line, import.module, target.path AS target_path, import.eager,
       import.column, import.column + length(import.module) AS end_column,
       (SELECT package FROM library_symbol WHERE id = import.library_symbol_id) AS package
FROM import
JOIN file ON file.id = import.file_id
LEFT JOIN file AS target ON target.id = import.target_id;

-- One row per call site. `caller` is null at the top level of a file. An external call has the
-- import path of its target as `library_symbol`, and its `package`, where those are known.
CREATE VIEW calls AS
SELECT file.path, call.line, call.name,
       call.source_id AS caller_id, caller.qualified_name AS caller,
       call.target_id AS callee_id, callee.qualified_name AS callee,
       callee_file.path AS callee_path, callee.line AS callee_line,
       CASE
           WHEN call.target_id IS NOT NULL THEN 'resolved'
           WHEN call.unknown THEN 'unknown'
           ELSE 'external'
       END AS resolution,
       call.column, call.column + length(call.name) AS end_column,
       library_symbol.package, library_symbol.path AS library_symbol
FROM call_edge AS call
JOIN file ON file.id = call.file_id
LEFT JOIN library_symbol ON library_symbol.id = call.library_symbol_id
LEFT JOIN symbol AS caller ON caller.id = call.source_id
LEFT JOIN symbol AS callee ON callee.id = call.target_id
LEFT JOIN file AS callee_file ON callee_file.id = callee.file_id;

-- One row per resolved mention of a symbol that is not a call, such as a function used as a value,
-- a type, a field or an imported name.
CREATE VIEW refs AS
SELECT file.path, reference.line, reference.name, reference.source_id, reference.target_id,
       reference.column, reference.column + length(reference.name) AS end_column
FROM reference_edge AS reference
JOIN file ON file.id = reference.file_id
WHERE reference.target_id IS NOT NULL;

-- One row per use of a name in a dependency or the standard library. `symbol` is its import path,
-- and `kind` is call, reference, inherits or import. `user` is null at the top level of a file.
CREATE VIEW library_uses AS
SELECT library_symbol.path AS symbol, library_symbol.package, use.kind, file.path, use.line,
       use.dependent_id AS user_id, user.qualified_name AS user, use.column, use.end_column
FROM library_use AS use
JOIN library_symbol ON library_symbol.id = use.library_symbol_id
JOIN file ON file.id = use.file_id
LEFT JOIN symbol AS user ON user.id = use.dependent_id;

-- One row per type and a direct base of it, and per method and the nearest one that it overrides.
CREATE VIEW inheritance AS
SELECT source_id AS child_id, target_id AS parent_id,
       (SELECT name FROM edge_kind WHERE id = edge.kind) AS kind
FROM edge
WHERE edge.kind IN (SELECT id FROM edge_kind WHERE name IN ('inherits', 'overrides'));

-- One row per method and any method, however far up, that it overrides.
CREATE VIEW overrides AS
SELECT source_id AS method_id, target_id AS overridden_id
FROM override_edge;

-- One row per symbol and a call site that reaches it ('certain'), reached it in a traced run
-- ('observed'), or may reach it ('possible'). `via` names the overridden method, or the variant for
-- another platform, that a possible call was resolved to. Where a framework calls, `rule` is set,
-- and the caller may be a name, such as a route that runs the symbol. A test that is a block
-- has no name here.
CREATE VIEW callers AS
SELECT use.symbol_id, symbol.qualified_name AS symbol,
       use.dependent_id AS caller_id,
       iif(caller.kind IN ('test', 'suite', 'hook'), NULL, caller.qualified_name) AS caller,
       file.path, use.line, use.certainty, via.qualified_name AS via,
       use.column, use.end_column, use.rule
FROM (
    SELECT * FROM any_use WHERE kind = 'call'
    UNION ALL
    SELECT * FROM control_link_use WHERE kind != 'call'
) AS use
JOIN symbol ON symbol.id = use.symbol_id
JOIN file ON file.id = use.file_id
LEFT JOIN symbol AS caller ON caller.id = use.dependent_id
LEFT JOIN symbol AS via ON via.id = use.via_id;

-- One row per symbol and a place that a change to it may affect. `kind` is call, reference,
-- inherits or overrides, or that of a row of `links`. `dependent_id` is null at the top level of a
-- file.
CREATE VIEW impact_edges AS
SELECT use.symbol_id, use.dependent_id, use.kind, use.certainty, file.path, use.line, use.via_id,
       use.column, use.end_column, use.rule
FROM any_use AS use
JOIN file ON file.id = use.file_id;

-- One row per change to the store. `seq` rises with time.
CREATE VIEW audit AS
SELECT seq, at, action, subject, detail
FROM audit_entry;

-- One row per dependency that the manifest at `path` declares. `ecosystem` is npm, python, go,
-- cargo or composer, and `requirement` is empty if any version will do. `role` is direct, local (a
-- folder on this disk), indirect (another dependency needs it) or shared (a workspace's version).
CREATE VIEW dependencies AS
SELECT name, requirement, ecosystem, section, role, file.path, line
FROM dependency
JOIN file ON file.id = dependency.file_id;
