-- The qualified names of the tests in the file at :path.
SELECT symbol.qualified_name
FROM file
CROSS JOIN test_case ON test_case.file_id = file.id
CROSS JOIN symbol ON symbol.id = test_case.id
WHERE file.path = :path;
