-- Private views that pick out symbols of some sort. The rules of views.sql hold.

-- The functions that lie in no other function, so that no line is counted twice.
CREATE VIEW outer_function AS
SELECT *
FROM symbol
WHERE kind IN ('function', 'method', 'property')
  AND NOT EXISTS (
      SELECT 1 FROM symbol AS parent
      WHERE parent.id = symbol.parent_id AND parent.kind IN ('function', 'method', 'property')
  );

-- The functions and blocks of test files and of Rust's `mod tests`, whether tests or helpers.
CREATE VIEW test_symbol AS
SELECT symbol.id
FROM symbol
JOIN file ON file.id = symbol.file_id
WHERE symbol.kind IN ('function', 'method', 'test', 'suite', 'hook')
  AND (file.is_test OR symbol.qualified_name LIKE 'tests.%' OR symbol.qualified_name LIKE 'test.%');

-- The tests that a runner finds by default: blocks, and functions by an annotation or their names.
CREATE VIEW test_case AS
SELECT symbol.id, symbol.file_id, symbol.parent_id
FROM symbol
JOIN file ON file.id = symbol.file_id
WHERE kind IN ('function', 'method', 'test', 'suite')
  AND NOT is_fixture
  AND (is_marked_test OR (file.is_test AND CASE
      -- A suite stands for its tests if helpers declare them all.
      WHEN kind IN ('test', 'suite') THEN
          '/' || file.path NOT GLOB '*/testdata/*' AND '/' || file.path NOT GLOB '*/fixtures/*'
          AND (kind = 'test' OR NOT EXISTS (
              SELECT 1 FROM symbol AS child
              WHERE child.parent_id = symbol.id AND child.kind IN ('test', 'suite')
          ))
      WHEN file.language = 'go' THEN
          kind = 'function' AND name != 'TestMain' AND (
              name IN ('Test', 'Example', 'Fuzz')
              OR name GLOB 'Test[^a-z]*'
              OR name GLOB 'Example[^a-z]*'
              OR name GLOB 'Fuzz[^a-z]*'
          )
      -- In these languages a name never makes a test.
      WHEN file.language IN ('rust', 'typescript', 'javascript', 'csharp') THEN FALSE
      -- JUnit 3 goes by names.
      WHEN file.language = 'java' THEN
          name GLOB 'test*' AND signature GLOB '*public void ' || name || '()*'
      WHEN file.language = 'kotlin' THEN
          name GLOB 'test*' AND kind = 'method' AND signature = 'fun ' || name || '()'
      WHEN file.language = 'php' THEN
          (name GLOB 'test*' OR doc || ' ' GLOB '*@test[^a-zA-Z]*')
          AND signature NOT GLOB '*private *'
          AND signature NOT GLOB '*protected *'
      WHEN file.language = 'ruby' THEN
          name GLOB 'test_*' AND file.path NOT GLOB '*_spec.rb'
      ELSE
          name GLOB 'test*' AND NOT EXISTS (
              SELECT 1 FROM symbol AS parent
              WHERE parent.id = symbol.parent_id AND parent.kind IN ('function', 'method')
          )
  END));

-- What a runner calls before or after the tests of the suite, the class or the file around it.
CREATE VIEW test_setup AS
SELECT symbol.id
FROM symbol
JOIN file ON file.id = symbol.file_id
WHERE is_marked_setup OR (file.is_test AND CASE
    -- Django loads the data that a test class lists.
    WHEN kind NOT IN ('function', 'method') THEN kind = 'field' AND name = 'fixtures'
    WHEN file.language = 'go' THEN kind = 'function' AND name IN ('TestMain', 'init')
    WHEN file.language = 'python' THEN name IN (
        'setUp', 'tearDown', 'setUpClass', 'tearDownClass', 'setUpModule', 'tearDownModule',
        'asyncSetUp', 'asyncTearDown', 'setUpTestData', 'setup_method', 'teardown_method',
        'setup_class', 'teardown_class', 'setup_function', 'teardown_function', 'setup_module',
        'teardown_module'
    )
    WHEN file.language = 'ruby' THEN name IN (
        'setup', 'teardown', 'before_setup', 'after_setup', 'before_teardown', 'after_teardown'
    )
    WHEN file.language = 'php' THEN
        name IN ('setUp', 'tearDown', 'setUpBeforeClass', 'tearDownAfterClass')
    -- These make an instance of the class for each test, so its constructor counts.
    WHEN file.language IN ('java', 'kotlin', 'csharp') THEN
        name IN ('setUp', 'tearDown', 'Dispose', 'InitializeAsync', 'DisposeAsync')
        OR name = (SELECT class.name FROM symbol AS class WHERE class.id = symbol.parent_id)
END);

-- Where a program or a library starts, by its language's convention. `name` is null for a whole
-- file.
CREATE VIEW entry_point AS
SELECT file.path, symbol.line, symbol.qualified_name AS name
FROM symbol
JOIN file ON file.id = symbol.file_id
WHERE symbol.name IN ('main', 'Main')
  AND NOT file.is_test
  AND ((symbol.kind = 'function' AND symbol.parent_id IS NULL)
       OR (symbol.kind = 'method' AND symbol.signature LIKE '%static %'))
UNION ALL
SELECT path, 1, NULL
FROM file
WHERE grammar IS NOT NULL
  AND NOT is_test
  AND (
      -- These may be in any folder.
      '/' || path GLOB '*/__main__.py'
      OR '/' || path GLOB '*/src/lib.rs'
      OR '/' || path GLOB '*/src/main.[jt]s*'
      OR '/' || path GLOB '*/main.swift'
      -- These count only from the root.
      OR path GLOB 'bin/*'
      OR path GLOB 'exe/*'
      OR path GLOB 'index.[jtp][sh]*'
      OR path GLOB 'src/index.[jt]s*'
      OR path IN ('manage.py', 'config.ru', 'Program.cs', 'public/index.php')
  )
  AND NOT EXISTS (SELECT 1 FROM symbol WHERE file_id = file.id AND name IN ('main', 'Main'));
