-- The parsed files that match the FTS5 :pattern, or all if there is none. With :only_tests, only
-- those that hold or support tests.
SELECT id, path, is_test, grammar
FROM (
    SELECT * FROM file WHERE :pattern IS NULL AND grammar IS NOT NULL
    UNION ALL
    SELECT f.* FROM code_words(coalesce(:pattern, '""')) AS w CROSS JOIN file AS f ON f.id = w.rowid
)
WHERE is_test OR NOT :only_tests
ORDER BY path;
