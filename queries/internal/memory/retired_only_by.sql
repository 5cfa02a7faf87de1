-- The memories that would be in force but for the patch :id.
SELECT json FROM record
WHERE id IN (SELECT memory_id FROM retirement WHERE patch_id = :id)
  AND NOT EXISTS (SELECT 1 FROM retirement WHERE memory_id = record.id AND patch_id != :id)
ORDER BY seq;
