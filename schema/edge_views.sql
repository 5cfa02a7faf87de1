-- Private views of `edge`, one for each kind, so that no query holds the number of a kind.
-- The rules of views.sql hold.
--
-- Each kind is looked up in a subquery and not by a join. SQLite runs such a subquery once, and
-- plans the query as it would with a literal number.

-- One row per call site.
CREATE VIEW call_edge AS
SELECT * FROM edge WHERE kind = (SELECT id FROM edge_kind WHERE name = 'call');

-- One row per call site and each thing that it runs, such as a class and its constructor.
CREATE VIEW any_call_edge AS
SELECT * FROM edge WHERE kind IN (SELECT id FROM edge_kind WHERE use_kind = 'call');

-- One row per mention that is not a call.
CREATE VIEW reference_edge AS
SELECT * FROM edge WHERE kind = (SELECT id FROM edge_kind WHERE name = 'reference');

-- One row per type (the source) and a direct base of it (the target).
CREATE VIEW inherits_edge AS
SELECT * FROM edge WHERE kind = (SELECT id FROM edge_kind WHERE name = 'inherits');

-- One row per method (the source) and any method, however far up, that it overrides.
CREATE VIEW override_edge AS
SELECT * FROM edge WHERE kind IN (SELECT id FROM edge_kind WHERE use_kind = 'overrides');

-- One row per symbol (the source) that is not part of the default build.
CREATE VIEW configured_out_edge AS
SELECT * FROM edge WHERE kind = (SELECT id FROM edge_kind WHERE name = 'configured_out');

-- One row per symbol (the source) that a library may call, since it has a base or implements an
-- interface from there.
CREATE VIEW external_base_edge AS
SELECT * FROM edge WHERE kind = (SELECT id FROM edge_kind WHERE name = 'external_base');

-- One row per symbol (the source) that a framework calls, though no code names it.
CREATE VIEW entry_edge AS
SELECT * FROM edge WHERE kind = (SELECT id FROM edge_kind WHERE name = 'entry');

-- One row per edge whose target loom cannot tell. `is_bare` means `name()`, with no receiver.
-- The condition is spelled as that of the index `unknown_call_by_name`, or SQLite would not use it.
CREATE VIEW unknown_edge AS
SELECT *, form = (SELECT id FROM call_form WHERE name = 'bare') AS is_bare
FROM edge
WHERE unknown = 1;

-- One row per edge or import that leads to a library symbol. `kind` is call, reference, inherits or
-- import. The casts let a join use the indexes, as in `direct_use`.
CREATE VIEW library_use AS
SELECT library_symbol_id, source_id AS dependent_id, file_id, line,
       CAST((SELECT use_kind FROM edge_kind WHERE id = edge.kind) AS TEXT) AS kind,
       column, column + length(name) AS end_column
FROM edge
WHERE library_symbol_id IS NOT NULL
UNION ALL
SELECT library_symbol_id, CAST(NULL AS INTEGER), file_id, line, CAST('import' AS TEXT),
       column, column + length(module)
FROM import
WHERE library_symbol_id IS NOT NULL;
