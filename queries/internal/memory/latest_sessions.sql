-- The sessions other than :session that have a transcript or have changed a file, the latest first.
SELECT session AS id, max(at) FILTER (WHERE kind = 'changed') AS changed_at
FROM session_note
WHERE kind IN ('transcript', 'changed')
  AND session <> :session
  -- A subagent's notes are under its session's id, a space and its own id.
  AND session NOT GLOB '* *'
GROUP BY session
ORDER BY max(at) DESC, session
LIMIT 20;
