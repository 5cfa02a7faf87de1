-- A memory that follows a file holds as long as the file says it, so a change of its code does not
-- make it stale.
UPDATE anchor SET body = seen_body
WHERE body != seen_body AND memory_seq IN (SELECT seq FROM memory WHERE id GLOB 'mem_source*');
