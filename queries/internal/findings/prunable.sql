-- The runs that are neither among the newest to :keep nor younger than so many :days.
SELECT id, at, branch, findings
FROM (SELECT *, row_number() OVER (ORDER BY at DESC) AS age FROM runs)
WHERE age > :keep AND at <= strftime('%Y-%m-%dT%H:%M:%f~', 'now', -:days || ' days')
ORDER BY at;
