-- The memories, in any scope, that hold :key.
SELECT r.json FROM memory AS m JOIN record AS r USING (seq) WHERE m.key = :key AND m.status = 'active' ORDER BY seq;
