-- Whether a passage that was read has no record.
SELECT EXISTS (SELECT 1 FROM source_place WHERE memory_id NOT IN (SELECT id FROM record));
