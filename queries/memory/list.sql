-- List the memories that hold today, the most important first.
--
-- :session  session           Add this session's overlay.
-- :type     memory_type = ""  Only this type.
-- :stale    flag              Only those whose code has changed or is gone.
-- :status   all|conflict_pending|superseded|expired|deprecated|forgotten|discarded|promoted|purged = ""  Those with this status instead.
--
-- row: {handle}[ ({marks})]: {title}[ <{code}>]
-- empty: no memories; `loom memory add` writes one
-- example: loom memory list
-- example: loom memory list --type constraint --stale
SELECT id, handle, type, title, body, reason, importance, tier, stale, status, outcome, key, scope, session,
       source, origin, confidence, at, expires_at, marks, code
FROM memories AS m
WHERE iif(:status IS NULL, id IN (SELECT id FROM in_force WHERE viewer = :session), :status IN ('all', status))
  AND (:type IS NULL OR type = :type) AND (stale OR NOT :stale)
ORDER BY is_mined, importance DESC, at DESC, id;
