-- Gives a row if ?1 is the name of a symbol or the path of a folder.
SELECT 1 FROM symbol WHERE name = ?1 AND kind != 'section' AND NOT is_unlisted
UNION ALL
SELECT 1 FROM folder WHERE path = ?1;
