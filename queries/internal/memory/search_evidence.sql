-- The evidence that matches an FTS5 :pattern, best first.
SELECT r.json FROM evidence_words CROSS JOIN record AS r ON r.seq = evidence_words.rowid
WHERE evidence_words MATCH :pattern
ORDER BY rank;
