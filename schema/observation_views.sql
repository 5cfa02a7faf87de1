-- The views of what traced runs and coverage reports saw. The rules of views.sql hold.

-- Private: the observed functions that still have the body that was seen.
CREATE VIEW current_observed_function AS
SELECT observed.id AS function_id, symbol.id AS symbol_id, file.path, symbol.line,
       symbol.qualified_name
FROM observed_function AS observed
JOIN file ON file.path = observed.path
JOIN symbol
    ON symbol.file_id = file.id
    AND symbol.qualified_name = observed.name
    AND symbol.body = observed.body_hash;

-- One row per function that was seen to run, and has not changed since.
CREATE VIEW executed_symbols AS
SELECT DISTINCT symbol_id, qualified_name AS symbol, path, line
FROM current_observed_function;

-- One row per such function and test that ran it. `test` is null for a whole file of tests.
CREATE VIEW test_executions AS
SELECT DISTINCT function.symbol_id, function.qualified_name AS symbol, function.path,
       test.path AS test_path, nullif(test.name, '') AS test
FROM current_observed_function AS function
JOIN observed_execution AS execution ON execution.function_id = function.function_id
JOIN observed_test AS test ON test.id = execution.test_id
WHERE test.path != '';

-- One row per line that an imported report measured, in the files that have not changed since.
CREATE VIEW line_coverage AS
SELECT file.path, line.value AS line, 1 AS ran
FROM covered_file AS covered
JOIN file ON file.path = covered.path AND file.digest = covered.digest
JOIN json_each(covered.ran) AS line
UNION ALL
SELECT file.path, line.value, 0
FROM covered_file AS covered
JOIN file ON file.path = covered.path AND file.digest = covered.digest
JOIN json_each(covered.missed) AS line;
