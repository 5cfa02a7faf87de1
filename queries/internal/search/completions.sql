-- The commonest terms that go on from :start.
SELECT term, doc AS files
FROM code_vocabulary
WHERE term > :start AND term < :start || '{'
ORDER BY doc DESC, term
LIMIT 2;
