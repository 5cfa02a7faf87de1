-- The terms that a misspelt :word, or its :stem, is nearest to: one slip away, or two if it is long. A common term is likelier.
-- A slip in the first letter is rare, and looking for it would read the whole index.
SELECT term, doc AS files
FROM (
    SELECT term, doc, min(
        edits(term, :stem), edits(term, :word),
        -- A slip in a word's ending keeps it from being stemmed.
        iif(length(term) > 4, edits(term, substr(:word, 1, length(term))) + (length(:word) - length(term)) / 4.0, 9)
    ) AS slips
    FROM code_vocabulary
    WHERE term >= substr(:word, 1, 1) AND term < substr(:word, 1, 1) || '{' AND length(:word) > 3
      AND length(term) BETWEEN max(length(:stem) - 5, 4) AND length(:word) + 2
)
WHERE slips <= iif(length(:word) > 7, 2.5, 1.25)
ORDER BY slips - doc / (doc + 10.0), term
LIMIT 1;
