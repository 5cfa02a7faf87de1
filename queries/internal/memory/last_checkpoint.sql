-- The newest checkpoint of :session in :worktree, or else the newest of no session.
-- One that a hook made does not hide what was saved after it without a session.
SELECT r.json
FROM (SELECT seq, session, is_automatic, max(at) AS at FROM checkpoint WHERE worktree = :worktree AND session IN (:session, '') GROUP BY session) AS c
JOIN record AS r USING (seq)
ORDER BY c.session != '' AND NOT c.is_automatic DESC, c.at DESC
LIMIT 1;
