-- The calls of each command in the last :days days, or of all time if that is 0. A saving counts
-- only the calls whose alternative is known. All that a hook sends is a cost.
WITH ranked_call AS (
    SELECT via, operation, micros, bytes,
           iif(via = 'hook', 0, alternative_bytes) AS instead,
           row_number() OVER (PARTITION BY via, operation ORDER BY micros) AS rank,
           count(*) OVER (PARTITION BY via, operation) AS calls
    FROM usage_entry
    WHERE :days = 0 OR at >= unixepoch() - :days * 86400
)
SELECT via, operation, calls,
       round(max(iif(rank = (calls + 1) / 2, micros, 0)) / 1000.0, 1) AS median_ms,
       round(max(micros) / 1000.0, 1) AS slowest_ms,
       sum(bytes) AS bytes,
       count(instead) AS measured_calls,
       sum(instead) AS instead_bytes,
       sum(instead - bytes) AS saved_bytes,
       sum(iif(instead IS NULL, bytes, 0)) AS unmeasured_bytes
FROM ranked_call
GROUP BY via, operation
ORDER BY calls DESC, via, operation;
