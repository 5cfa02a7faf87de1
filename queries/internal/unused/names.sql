-- The templates, translations, settings and routes that are declared outside tests and that no
-- link leads to.
--
-- A library may look up names of its own, such as the messages of its validations, and a server may
-- have routes for other programs. So a name counts only in a family that the repository uses: the
-- translations of one namespace, or the routes under one prefix if most of them are requested.
WITH
used_name (id) AS MATERIALIZED (
    SELECT link.name_id
    FROM app_link AS link
    JOIN file ON file.id = link.file_id
    WHERE NOT file.is_test
),
declared AS MATERIALIZED (
    SELECT name.*,
           -- The first part of a translation's key, or the first segment of a route's path.
           CASE name.kind
               WHEN 'translation' THEN substr(name.key, 1, instr(name.key, '.'))
               WHEN 'route' THEN substr(
                   name.key, instr(name.key, '/'),
                   instr(substr(name.key, instr(name.key, '/') + 1), '/')
               )
               ELSE ''
           END AS family,
           name.id IN used_name
               OR name.kind = 'route' AND EXISTS (
                   -- A route's own name has its handler, or is on one of the next lines.
                   SELECT 1 FROM app_name AS alias
                   WHERE alias.id BETWEEN name.file_id << 20 AND ((name.file_id + 1) << 20) - 1
                     AND alias.id IN used_name
                     AND (alias.handler_id = name.handler_id
                          OR alias.kind = 'url' AND alias.line - name.line BETWEEN 0 AND 4
                             AND alias.handler_id IS NULL)
               )
               OR name.kind = 'setting' AND name.symbol_id IN (SELECT source_id FROM entry_edge)
               AS is_used
    FROM app_name AS name
    JOIN file ON file.id = name.file_id
    WHERE NOT file.is_test AND is_own(file.path) AND NOT name.has_holes
      AND (name.kind IN ('template', 'translation', 'setting', 'route')
           OR name.rule = 'environment: example')
),
weighed AS (
    SELECT *,
           -- A client's verb is not always known, so the routes of one path count as one.
           max(is_used) OVER (
               PARTITION BY kind, iif(kind = 'route', substr(key, instr(key, '/')), key)
           ) AS is_key_used,
           avg(is_used) OVER (PARTITION BY kind, family) AS used_share
    FROM declared
)
SELECT id, file_id, kind, key, line
FROM weighed
WHERE NOT is_key_used
  -- A namespace of translations is no message itself.
  AND NOT EXISTS (
      SELECT 1 FROM app_name AS inner_name
      WHERE inner_name.kind = weighed.kind
        AND inner_name.key > weighed.key || '.' AND inner_name.key < weighed.key || '/'
  )
  AND CASE kind WHEN 'route' THEN used_share >= 0.5 WHEN 'setting' THEN TRUE ELSE used_share > 0 END
ORDER BY file_id, line, key;
