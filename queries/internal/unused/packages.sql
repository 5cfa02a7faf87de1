-- The names of the dependencies, whether a manifest declares them or the code imports them.
SELECT name FROM dependency
UNION
SELECT package FROM library_symbol WHERE package IS NOT NULL;
