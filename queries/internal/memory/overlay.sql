-- The memories of :session's overlay, oldest first.
SELECT r.json FROM memory AS m JOIN record AS r USING (seq)
WHERE m.session = :session AND m.session != '' AND m.status = 'active'
ORDER BY seq;
