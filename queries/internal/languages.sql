-- The parsed files of each language.
SELECT language, count(*) AS files, sum(lines) AS lines
FROM file
WHERE grammar IS NOT NULL
GROUP BY language
ORDER BY count(*) DESC, language;
