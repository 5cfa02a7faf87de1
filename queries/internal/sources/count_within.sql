-- How many memories are written in the file or the folder ?1.
SELECT count(DISTINCT memory_id) FROM source_place WHERE within(path, ?1);
