-- The places that declare or use the names with some :ids, and those that use a :key of that :kind
-- which nothing declares.
WITH
asked AS MATERIALIZED (
    SELECT name.* FROM json_each(:ids) CROSS JOIN app_name AS name ON name.id = value
),
place AS (
    SELECT key AS symbol, 'declaration' AS kind, FALSE AS is_possible, file_id, line, column, key,
           source_id, rule
    FROM asked
    UNION ALL
    -- A use of a name that has several declarations is listed once.
    SELECT min(asked.key), 'uses',
           min(link.is_possible) AND NOT (use.is_certain AND use.is_plain AND use.key = :key),
           use.file_id, use.line, use.column, use.key, use.source_id, use.rule
    FROM asked
    CROSS JOIN app_link AS link ON link.name_id = asked.id
    CROSS JOIN app_use AS use ON use.file_id = link.file_id AND use.seq = link.use_seq
    GROUP BY use.file_id, use.seq
    UNION ALL
    -- A route is requested through its other names too. An address that is made may never be used.
    SELECT use.key, 'uses', link.is_possible OR alias.kind = 'url', use.file_id, use.line,
           use.column, use.key, use.source_id, use.rule
    FROM asked
    CROSS JOIN route_alias AS alias ON alias.route_id = asked.id
    CROSS JOIN app_link AS link ON link.name_id = alias.alias_id
    CROSS JOIN app_use AS use ON use.file_id = link.file_id AND use.seq = link.use_seq
    UNION ALL
    SELECT key, 'uses', NOT is_certain, file_id, line, column, key, source_id, rule
    FROM app_use AS use
    WHERE kind = :kind AND key = :key
      AND NOT EXISTS (SELECT 1 FROM app_link WHERE file_id = use.file_id AND use_seq = use.seq)
)
SELECT DISTINCT place.symbol, nullif(place.symbol, :key) AS member, place.kind,
       iif(place.is_possible, 'possible', 'certain') AS certainty,
       place.file_id, file.path, place.line, place.column, NULL AS end_column,
       place.source_id AS user_id, user.qualified_name AS user, place.rule
FROM place
CROSS JOIN file ON file.id = place.file_id
LEFT JOIN symbol AS user ON user.id = place.source_id
ORDER BY file.path, place.line, place.column, place.symbol;
