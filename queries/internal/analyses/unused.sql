-- The functions and types under :path that have no use in the graph.
-- An export counts as a use, unless :exported is set.
WITH RECURSIVE
-- What inherits from something in a library, which may call its members.
extends_library (id) AS (
    SELECT source_id FROM external_base_edge
    UNION
    SELECT e.source_id
    FROM extends_library
    CROSS JOIN inherits_edge AS e ON e.target_id = extends_library.id
),
-- The members' names that are read or written on a value of an unknown type, in each dialect.
unknown_name AS MATERIALIZED (
    SELECT DISTINCT r.name, f.dialect FROM unknown_reference AS r JOIN file AS f ON f.id = r.file_id
),
-- A Python package exports whatever its `__init__.py` imports.
package_export AS (
    SELECT e.target_id
    FROM file AS f
    CROSS JOIN reference_edge AS e ON e.file_id = f.id
    WHERE '/' || f.path GLOB '*/__init__.py' AND e.source_id IS NULL AND e.target_id IS NOT NULL
)
SELECT f.path, s.line, s.end_line, s.kind, s.name, s.qualified_name
FROM file AS f
CROSS JOIN symbol AS s ON s.file_id = f.id
LEFT JOIN symbol AS owner ON owner.id = s.parent_id
WHERE within(f.path, :path) AND NOT f.is_test AND is_own(f.path)
  AND f.grammar IN (SELECT key FROM grammar WHERE level = 'full')
  AND s.kind IN (
      'function', 'method', 'property', 'class', 'struct', 'enum', 'interface', 'trait', 'type'
  )

  -- A framework or a test runner calls these.
  AND NOT s.is_annotated AND NOT s.is_marked_test AND s.qualified_name NOT GLOB 'tests.*'

  -- The language itself calls these: special methods, operators, constructors and entry points.
  AND s.name NOT GLOB '__*' AND s.name GLOB '[A-Za-z_$]*' AND s.name NOT GLOB 'operator*'
  AND s.name IS NOT owner.name
  AND s.name NOT IN (
      'main', 'Main', 'init', 'deinit', 'constructor', 'initialize', 'default', 'exports',
      'toString', 'equals', 'hashCode'
  )

  AND NOT (
      s.kind IN ('method', 'property', 'type')
      AND (s.id IN extends_library OR coalesce(s.parent_id, 0) IN extends_library)
  )

  -- An interface exports its public members with itself, and so does a Python or JavaScript class.
  AND (:exported OR NOT (
      s.is_exported
      OR owner.id IS NOT NULL
         AND (owner.is_exported OR owner.id IN package_export)
         AND (owner.kind IN ('trait', 'interface') OR f.dialect IN ('python', 'javascript'))
         AND s.name NOT GLOB '_*' AND s.signature NOT GLOB 'private *'
  ))

  -- A use inside the definition itself, such as a recursive call, does not count.
  AND NOT EXISTS (
      SELECT 1 FROM resolved_use AS u
      WHERE u.symbol_id = s.id
        AND NOT (u.file_id = s.file_id AND u.line BETWEEN s.line AND s.end_line)
  )
  AND NOT EXISTS (SELECT 1 FROM override_edge WHERE source_id = s.id)
  AND NOT EXISTS (SELECT 1 FROM platform_variant_use WHERE symbol_id = s.id)
  AND NOT EXISTS (SELECT 1 FROM observed_use WHERE symbol_id = s.id)
  AND NOT EXISTS (SELECT 1 FROM link_use WHERE symbol_id = s.id AND dependent_id IS NOT s.id)
  AND s.id NOT IN (SELECT symbol_id FROM app_name WHERE symbol_id != id)
  AND NOT EXISTS (SELECT 1 FROM entry_edge WHERE source_id = s.id)
  AND NOT EXISTS (SELECT 1 FROM same_name_use WHERE symbol_id = s.id)
  AND NOT (s.kind IN ('method', 'property') AND (s.name, f.dialect) IN unknown_name)

  -- A class with a `main` method is an entry point.
  AND NOT EXISTS (
      SELECT 1 FROM symbol AS member
      WHERE member.parent_id = s.id AND member.name IN ('main', 'Main')
  )
ORDER BY f.path, s.line, s.qualified_name;
