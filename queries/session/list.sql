-- List the sessions, the latest first.
--
-- row: {id}: {status}[, agent {agent}][, fork of {parent}], {overlay} in its overlay
-- empty: no sessions
-- example: loom session list
SELECT * FROM sessions ORDER BY updated_at DESC, id;
