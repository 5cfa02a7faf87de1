-- The newest checkpoint of :session in :worktree, or else the newest of no session.
SELECT r.json FROM checkpoint AS c JOIN record AS r USING (seq)
WHERE c.worktree = :worktree AND c.session IN (:session, '')
ORDER BY c.session DESC, c.at DESC
LIMIT 1;
