-- The memories that wait for a conflict to be resolved.
SELECT handle, title FROM memory WHERE status = 'conflict_pending' AND session IN ('', :viewer) ORDER BY id LIMIT :most;
