-- The record with this :id, or that of the memory with this :handle.
SELECT json FROM record WHERE id = :id OR seq = (SELECT seq FROM memory WHERE handle = :handle);
