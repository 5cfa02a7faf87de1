-- The kinds of name that have the :key, whether it is declared or only used.
SELECT kind FROM app_name WHERE key = :key
UNION
SELECT kind FROM app_use WHERE key = :key AND NOT has_holes
ORDER BY kind;
