-- The records of the memories in a JSON array of ids, with the handles that they have got. Those
-- that a patch has retired are left out.
SELECT json_set(record.json, '$.handle', memory.handle)
FROM json_each(?) AS wanted
CROSS JOIN memory ON memory.id = wanted.value
CROSS JOIN record USING (seq)
WHERE memory.status = memory.first_status
ORDER BY wanted.key;
