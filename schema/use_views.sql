-- Private views of the ways in which a place can depend on a symbol. The rules of views.sql hold.
--
-- Every view named `*_use` has these columns:
--   symbol_id           the symbol that is used
--   dependent_id        the symbol that uses it; null at the top level of a file
--   file_id, line       the place of the use
--   kind                call, reference, inherits or overrides; for a link also uses, runs or guard
--   certainty           certain, observed or possible
--   via_id              the symbol that a possible call was resolved to, if any
--   column, end_column  where the name is on its line; null for a traced call
--   rule                the framework's rule that made a link; null for any other use

-- One row per project and a file of another project that is never built together with it.
CREATE VIEW unlinked_file AS
SELECT project.manifest AS project, file_project.file_id
FROM project
JOIN file_project
WHERE NOT EXISTS (
    SELECT 1
    FROM build_member AS member
    CROSS JOIN build_member AS other
        ON other.project = file_project.project AND other.build = member.build
    WHERE member.project = project.manifest
);

-- One row per pair of files whose projects are never built together.
CREATE VIEW separate_files AS
SELECT file_project.file_id, other.file_id AS other_id
FROM file_project
JOIN unlinked_file AS other ON other.project = file_project.project;

-- The view `overrides`, with the Go module of each method. No call from a file that is unlinked
-- from that module can reach the method. A C# project has no such limit, since a program may load
-- it as a plug-in.
CREATE VIEW module_override AS
SELECT source_id AS method_id, target_id AS overridden_id,
       (
           SELECT project FROM file_project
           WHERE file_id = override_edge.file_id AND project GLOB '*go.mod'
       ) AS module
FROM override_edge;

-- One row per call of a method on a value, which may run any override of that method. A walk from
-- many overrides should come here once for each method, rather than through `dispatched_use`.
CREATE VIEW virtual_call AS
SELECT target_id AS method_id, source_id AS dependent_id, file_id, line,
       column, column + length(name) AS end_column
FROM any_call_edge
WHERE target_id IS NOT NULL AND form = (SELECT id FROM call_form WHERE name = 'on_value');

-- Scopes, imports and types lead from the place to the symbol, or a certain link does.
CREATE VIEW resolved_use AS
SELECT target_id AS symbol_id, source_id AS dependent_id, file_id,
       -- An override is shown at the line of the overriding method.
       CASE
           WHEN edge.kind IN (SELECT id FROM edge_kind WHERE use_kind = 'overrides')
           THEN (SELECT line FROM symbol WHERE id = edge.source_id)
           ELSE edge.line
       END AS line,
       (SELECT use_kind FROM edge_kind WHERE id = edge.kind) AS kind,
       'certain' AS certainty, NULL AS via_id,
       CASE
           WHEN edge.kind IN (SELECT id FROM edge_kind WHERE use_kind = 'overrides')
           THEN (SELECT column FROM symbol WHERE id = edge.source_id)
           ELSE edge.column
       END AS column,
       CASE
           WHEN edge.kind IN (SELECT id FROM edge_kind WHERE use_kind = 'overrides')
           THEN (SELECT column + length(name) FROM symbol WHERE id = edge.source_id)
           WHEN rule IS NULL THEN edge.column + length(edge.name)
       END AS end_column,
       rule
FROM edge
WHERE target_id IS NOT NULL AND NOT is_possible;

-- A framework's rule leads from the place to the symbol, or may. Either end may be a name, such as
-- a route. A link's text need not be written as it is stored, so it has no `end_column`.
CREATE VIEW link_use AS
SELECT target_id AS symbol_id, source_id AS dependent_id, file_id, line,
       (SELECT use_kind FROM edge_kind WHERE id = edge.kind) AS kind,
       iif(is_possible, 'possible', 'certain') AS certainty, NULL AS via_id,
       column, NULL AS end_column, rule
FROM edge
WHERE target_id IS NOT NULL AND rule IS NOT NULL;

-- The links along which control passes: from a request to its route, from a route to its guards and
-- its handler, and from there to a template. A URL's name only makes an address, and runs nothing.
CREATE VIEW control_link_use AS
SELECT * FROM link_use AS use
WHERE CASE use.kind
    WHEN 'reference' THEN FALSE
    WHEN 'uses' THEN EXISTS (
        SELECT 1 FROM app_name
        WHERE id = use.symbol_id
          AND (kind IN ('route', 'page', 'template') OR kind != 'url' AND handler_id IS NOT NULL)
        UNION ALL
        SELECT 1 FROM symbol WHERE id = use.symbol_id AND kind IN ('function', 'method')
    )
    ELSE NOT EXISTS (SELECT 1 FROM app_name WHERE id = use.dependent_id AND kind = 'url')
END;

-- The place calls, on a value, a method that the symbol overrides.
CREATE VIEW dispatched_use AS
SELECT override.method_id AS symbol_id, call.dependent_id, call.file_id, call.line,
       'call' AS kind, 'possible' AS certainty, override.overridden_id AS via_id,
       call.column, call.end_column, NULL AS rule
FROM module_override AS override
JOIN virtual_call AS call ON call.method_id = override.overridden_id
WHERE NOT EXISTS (
    SELECT 1 FROM unlinked_file WHERE project = override.module AND file_id = call.file_id
);

-- The place calls something of the symbol's name, and loom cannot tell what.
CREATE VIEW same_name_use AS
SELECT symbol.id AS symbol_id, call.source_id AS dependent_id, call.file_id, call.line,
       'call' AS kind, 'possible' AS certainty, NULL AS via_id,
       call.column, call.column + length(call.name) AS end_column, NULL AS rule
FROM symbol
JOIN unknown_edge AS call ON call.name = symbol.name
JOIN file AS defining_file ON defining_file.id = symbol.file_id
JOIN file AS calling_file ON calling_file.id = call.file_id
WHERE defining_file.dialect = calling_file.dialect
  AND symbol.kind NOT IN ('module', 'type', 'interface', 'trait', 'enum', 'overload', 'prototype')
  AND symbol.kind NOT IN ('name', 'test', 'suite', 'hook')
  AND (NOT call.is_bare OR symbol.kind NOT IN ('method', 'property', 'field'))
  AND NOT EXISTS (
      SELECT 1 FROM separate_files WHERE file_id = symbol.file_id AND other_id = call.file_id
  );

-- The symbol is a member, and the place reads or writes one of its name on a value whose type loom
-- cannot tell. It is no part of `any_use`, since such names are too common to follow a change by.
CREATE VIEW same_name_reference_use AS
SELECT symbol.id AS symbol_id, reference.source_id AS dependent_id, reference.file_id,
       reference.line, 'reference' AS kind, 'possible' AS certainty, NULL AS via_id,
       reference.column, reference.column + length(reference.name) AS end_column, NULL AS rule
FROM symbol
JOIN unknown_reference AS reference ON reference.name = symbol.name
JOIN file AS defining_file ON defining_file.id = symbol.file_id
JOIN file AS using_file ON using_file.id = reference.file_id
WHERE defining_file.dialect = using_file.dialect
  AND symbol.kind IN ('field', 'property', 'method', 'variant')
  AND NOT EXISTS (
      SELECT 1 FROM separate_files WHERE file_id = symbol.file_id AND other_id = reference.file_id
  );

-- The symbol is for another platform or configuration, and the place calls the variant that the
-- default build has.
CREATE VIEW platform_variant_use AS
SELECT symbol.id AS symbol_id, call.source_id AS dependent_id, call.file_id, call.line,
       'call' AS kind, 'possible' AS certainty, variant.id AS via_id,
       call.column, call.column + length(call.name) AS end_column, NULL AS rule
FROM symbol
-- This comes before the variants, since few symbols are configured out and many share a name.
CROSS JOIN configured_out_edge ON configured_out_edge.source_id = symbol.id
CROSS JOIN symbol AS variant
    ON variant.name = symbol.name
    AND variant.qualified_name = symbol.qualified_name
    AND variant.id != symbol.id
CROSS JOIN any_call_edge AS call ON call.target_id = variant.id
JOIN file AS defining_file ON defining_file.id = symbol.file_id
JOIN file AS calling_file ON calling_file.id = call.file_id
WHERE defining_file.dialect = calling_file.dialect
  AND NOT EXISTS (
      SELECT 1 FROM separate_files WHERE file_id = symbol.file_id AND other_id = call.file_id
  );

-- A traced run saw the place call the symbol, and no resolved call says so.
CREATE VIEW observed_use AS
SELECT symbol.id AS symbol_id, caller.id AS dependent_id, calling_file.id AS file_id,
       min(
           coalesce(caller.line, 0) + observed.below,
           coalesce(caller.end_line, calling_file.lines)
       ) AS line,
       'call' AS kind, 'observed' AS certainty, NULL AS via_id,
       NULL AS column, NULL AS end_column, NULL AS rule
FROM symbol
JOIN file AS defining_file ON defining_file.id = symbol.file_id
JOIN observed_call AS observed
    ON observed.callee_path = defining_file.path AND observed.callee = symbol.qualified_name
JOIN file AS calling_file ON calling_file.path = observed.caller_path
LEFT JOIN symbol AS caller
    ON caller.file_id = calling_file.id
    AND caller.qualified_name = observed.caller
    AND caller.kind != 'overload'
WHERE (caller.id IS NOT NULL OR observed.caller = '')
  -- The observation lapses once the caller changes.
  AND observed.caller_hash = coalesce(caller.body, calling_file.digest)
  AND NOT EXISTS (
      SELECT 1 FROM any_call_edge
      WHERE target_id = symbol.id AND file_id = calling_file.id AND source_id IS caller.id
  );

-- The uses that are cheap to look up for each of many symbols. A new kind of use belongs here,
-- unless many symbols share its places, as they do in `dispatched_use` and `same_name_use`.
--
-- A join uses an index through this union only if each column has the same affinity in every
-- branch. That is what the casts are for, and tests/commands/queries.rs checks it.
CREATE VIEW direct_use AS
SELECT symbol_id, dependent_id, file_id, CAST(line AS INTEGER) AS line,
       CAST(kind AS TEXT) AS kind, certainty, CAST(via_id AS INTEGER) AS via_id,
       CAST(column AS INTEGER) AS column, CAST(end_column AS INTEGER) AS end_column, rule
FROM resolved_use
UNION ALL
SELECT symbol_id, dependent_id, file_id, line, CAST(kind AS TEXT), certainty,
       CAST(via_id AS INTEGER), column, CAST(end_column AS INTEGER), rule
FROM link_use
WHERE certainty = 'possible'
UNION ALL
SELECT symbol_id, dependent_id, file_id, line, CAST(kind AS TEXT), certainty, via_id,
       column, CAST(end_column AS INTEGER), CAST(rule AS TEXT)
FROM platform_variant_use
UNION ALL
SELECT symbol_id, dependent_id, file_id, CAST(line AS INTEGER), CAST(kind AS TEXT), certainty,
       CAST(via_id AS INTEGER), CAST(column AS INTEGER), CAST(end_column AS INTEGER),
       CAST(rule AS TEXT)
FROM observed_use;

-- Every use. Ask it about one symbol at a time, since a join may read all of it.
CREATE VIEW any_use AS
SELECT * FROM direct_use
UNION ALL SELECT * FROM dispatched_use
UNION ALL SELECT * FROM same_name_use;
