-- The memory :id, and those linked to it by patches that have its title.
WITH RECURSIVE family (id) AS (
    SELECT :id
    UNION
    SELECT other.memory_id FROM family JOIN patch_link AS own ON own.memory_id = family.id JOIN patch_link AS other USING (patch_id)
    UNION
    -- A rollback names the patch that it undoes, rather than the memories that it copies.
    SELECT other.memory_id FROM family JOIN patch_link AS own ON own.memory_id = family.id
    JOIN patch AS p ON own.patch_id IN (p.id, p.undoes) AND p.undoes IS NOT NULL JOIN patch_link AS other ON other.patch_id IN (p.id, p.undoes)
)
SELECT r.json FROM memory AS m JOIN record AS r USING (seq)
WHERE m.id IN family AND m.title = (SELECT title FROM memory WHERE id = :id)
ORDER BY seq;
