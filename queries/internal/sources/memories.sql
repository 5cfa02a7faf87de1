-- The records of the memories that follow a file.
SELECT json FROM record WHERE id GLOB 'mem_source*' AND +kind = 'memory';
