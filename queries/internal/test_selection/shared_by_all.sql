-- Those of some :nodes that run for every test or for every request, with the words that say so.
SELECT node, role FROM (
    SELECT n.value AS node, CASE
        WHEN EXISTS (
            SELECT 1 FROM app_name
            WHERE symbol_id = n.value AND symbol_id != id AND +kind = 'autouse'
        ) THEN 'an automatic fixture for all the tests in its scope'
        WHEN n.value IN (SELECT value FROM json_each(:settings))
        THEN 'a setting that the framework reads'
        WHEN n.value IN (SELECT value FROM json_each(:setup_code))
        THEN 'set-up that the runner loads before every test'
        WHEN (SELECT '/' || path FROM file WHERE id = -n.value) GLOB '*/conftest.py'
        THEN 'which is loaded for every test in its folder'
        WHEN (
            SELECT count(DISTINCT dependent_id) FROM link_use
            WHERE symbol_id = n.value AND kind = 'guard'
              AND (SELECT kind FROM app_name WHERE id = dependent_id) = 'route'
        ) >= (SELECT max(count(*), 2) FROM app_name WHERE kind = 'route')
        THEN 'middleware, which every request runs'
    END AS role
    FROM json_each(:nodes) AS n
)
WHERE role IS NOT NULL;
