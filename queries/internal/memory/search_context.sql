-- For each of the hits in :ids, how far its context raises its score for the FTS5 :phrases. Both
-- are JSON arrays.
--
-- An answer is often spread over notes that belong together. So for each word that a hit lacks, it
-- gets half of what that word scores in a related hit. Its score then grows with the share of the
-- words that it has itself, up to double.
WITH hit AS MATERIALIZED (
    SELECT m.seq, m.id, julianday(m.at) * 24 * 60 AS minute,
           r.json ->> '$.source.session' AS session, r.json -> '$.tags' AS tags
    FROM json_each(:ids) AS wanted
    CROSS JOIN memory AS m ON m.id = wanted.value
    CROSS JOIN record AS r ON r.seq = m.seq
),
-- The `+` makes FTS5 read each word's rows once, instead of starting a search for every hit.
own_word AS MATERIALIZED (
    SELECT memory_words.rowid AS seq, phrase.key AS word, -bm25(memory_words) AS score
    FROM json_each(:phrases) AS phrase CROSS JOIN memory_words
    WHERE memory_words MATCH phrase.value AND +memory_words.rowid IN (SELECT seq FROM hit)
),
-- Hits that one session wrote within half an hour, with at most one memory between them.
neighbour AS MATERIALIZED (
    SELECT earlier.seq AS earlier, later.seq AS later
    FROM hit AS earlier
    CROSS JOIN memory AS next
        ON next.seq IN (SELECT seq FROM memory WHERE seq > earlier.seq ORDER BY seq LIMIT 2)
    CROSS JOIN hit AS later ON later.seq = next.seq
    WHERE later.session IS earlier.session AND abs(later.minute - earlier.minute) <= 30
),
-- The code that each hit is tied to, and its tags.
subject (seq, name) AS MATERIALIZED (
    SELECT hit.seq, json_array(a.path, a.name)
    FROM hit CROSS JOIN anchor AS a ON a.memory_seq = hit.seq
    WHERE a.path IS NOT NULL
    UNION
    SELECT hit.seq, json_array(lower(tag.value)) FROM hit CROSS JOIN json_each(hit.tags) AS tag
),
related (seq, other) AS (
    SELECT earlier, later FROM neighbour
    UNION
    SELECT later, earlier FROM neighbour
    UNION
    SELECT subject.seq, other.seq
    -- A subject that many of the hits share does not say which of them belong together.
    FROM (SELECT name FROM subject GROUP BY name HAVING count(*) BETWEEN 2 AND 5)
    JOIN subject USING (name)
    JOIN subject AS other USING (name)
),
word AS (
    SELECT seq, score AS own, NULL AS borrowed, word FROM own_word
    UNION ALL
    SELECT related.seq, NULL, own_word.score, own_word.word
    FROM related JOIN own_word ON own_word.seq = related.other
),
best_word AS (
    SELECT seq, max(own) AS own, coalesce(max(own), max(borrowed) / 2) AS score
    FROM word GROUP BY seq, word
),
-- A word that no hit has is not held against any.
found (num_words) AS (SELECT count(DISTINCT word) FROM own_word)
SELECT hit.id,
       sum(score) / sum(own) * (1 + 1.0 * count(own) / num_words) AS factor,
       num_words - count(own) AS num_missing_words
FROM best_word JOIN hit USING (seq) CROSS JOIN found
GROUP BY seq
HAVING count(own) > 0;
