-- The files that may name the set-up files of tests, or that may be such by convention.
SELECT path
FROM file
WHERE instr(path, 'jest') OR instr(path, 'vite') OR instr(path, '.mocharc')
   OR instr(path, 'playwright.') OR instr(path, 'package.json') OR instr(path, 'setupTests.')
   OR instr(path, '_helper.rb') OR instr(path, 'support/')
ORDER BY path;
