-- How many places call the symbol with an :id, how many may, how many refer to it, and how many
-- files certainly depend on it.
SELECT count(*) FILTER (WHERE kind = 'call' AND certainty = 'certain') AS calls,
       count(*) FILTER (WHERE certainty = 'possible') AS possible_calls,
       count(*) FILTER (WHERE kind IN ('reference', 'uses') AND certainty = 'certain')
           AS "references",
       count(DISTINCT file_id) FILTER (WHERE certainty = 'certain') AS files
FROM any_use
WHERE symbol_id = :id;
