-- List the memories that are in force, most important first.
--
-- A memory that was replaced, has expired or was forgotten is listed only with `--status`. To find
-- particular memories, use `loom memory search` or `loom memory about`.
--
-- :session  session           Include the memories of this session.
-- :type     memory_type = ""  Only this type.
-- :file     path = ""         Only memories tied to this file or folder, to code in it, or to a folder or glob that covers it.
-- :stale    flag              Only memories whose code has changed or is gone.
-- :status   all|conflict_pending|superseded|expired|deprecated|forgotten|discarded|promoted|purged = ""  List memories with this status instead.
--
-- row: {handle}[ ({marks})]: {title}[ <{code}>]
-- empty: no memories; `loom memory add` writes one
-- example: loom memory list
-- example: loom memory list --type constraint --stale
SELECT id, handle, type, title, body, reason, importance, tier, stale, status, outcome, key, scope,
       session, source, origin, confidence, at, expires_at, marks, code
FROM memories
WHERE CASE
          WHEN :status IS NULL THEN id IN (SELECT id FROM in_force WHERE viewer = :session)
          ELSE :status IN ('all', status)
      END
  AND (:type IS NULL OR type = :type)
  AND (:file IS NULL OR id IN (
      SELECT memory.id
      FROM patterned_anchor AS anchor JOIN memory ON memory.seq = anchor.memory_seq
      WHERE within(anchor.path, :file)
         OR (anchor.path IS NOT NULL AND within_glob(:file, anchor.path, anchor.glob))
  ))
  AND (stale OR NOT :stale)
ORDER BY is_mined, importance DESC, at DESC, id;
