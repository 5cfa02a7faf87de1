-- What the ledger's records add up to. The rules of views.sql hold.
--
-- No view depends on the order in which records arrived, so two stores with the same records agree.
-- A memory's `origin` is null if it was written here, and 'sync' or 'import' otherwise.

-- Private: one row per memory and a patch that retires it.
CREATE VIEW retirement AS
SELECT link.memory_id, patch.id AS patch_id, patch.operation, patch.retires_as AS status,
       patch.is_adopted, patch.at
FROM patch_link AS link
JOIN patch ON patch.id = link.patch_id
WHERE link.role = 'target'
  AND patch.retires_as IS NOT NULL
  AND NOT EXISTS (
      SELECT 1 FROM patch_link
      WHERE patch_id = link.patch_id AND role = 'spared' AND memory_id = link.memory_id
  )
  -- A patch acts only within its own journal, so a project cannot retire a user-wide memory.
  AND (SELECT is_user FROM record WHERE id = link.memory_id)
      = (SELECT is_user FROM record WHERE seq = patch.seq);

-- Private: the conflicts that arise when two patches change one memory independently. There is one
-- row per memory that came of one patch, with the rival that came of the other. `rival_id` is null
-- if the other patch only removed the memory. Neither wins until a patch resolves the conflict.
CREATE VIEW rivalry AS
WITH RECURSIVE
-- The memories that several patches target.
fork (memory_id) AS (
    SELECT memory_id FROM patch_link WHERE role = 'target' GROUP BY memory_id HAVING count(*) > 1
),
-- Each version that descends from a fork, with the patch that started its branch.
branch (root, patch_id, memory_id) AS (
    SELECT retirement.memory_id, retirement.patch_id, successor.memory_id
    FROM fork
    CROSS JOIN retirement ON retirement.memory_id = fork.memory_id AND NOT retirement.is_adopted
    LEFT JOIN patch_link AS successor
        ON successor.patch_id = retirement.patch_id AND successor.role = 'new'
    UNION
    SELECT branch.root, branch.patch_id, successor.memory_id
    FROM branch
    CROSS JOIN retirement
        ON retirement.memory_id = branch.memory_id AND retirement.operation != 'resolve_conflict'
    CROSS JOIN patch_link AS successor
        ON successor.patch_id = retirement.patch_id AND successor.role = 'new'
),
-- The newest version of each branch.
head AS (
    SELECT * FROM branch
    WHERE NOT EXISTS (SELECT 1 FROM retirement WHERE memory_id = branch.memory_id)
)
SELECT head.memory_id, rival.memory_id AS rival_id
FROM head
JOIN head AS rival
    ON rival.root = head.root
    AND rival.patch_id != head.patch_id
    AND rival.memory_id IS NOT head.memory_id
WHERE head.memory_id IS NOT NULL;

-- Private: one row per memory, with the status that the patches give it.
CREATE VIEW memory_status AS
SELECT id,
       CASE
           WHEN first_status = 'purged' THEN 'purged'
           WHEN id IN (SELECT id FROM forgotten_version) THEN 'forgotten'
           ELSE coalesce(
               (
                   SELECT status FROM retirement
                   WHERE memory_id = memory.id
                   ORDER BY status = 'forgotten' DESC, at, patch_id
                   LIMIT 1
               ),
               CASE
                   WHEN first_status = 'active' AND id IN (SELECT memory_id FROM rivalry)
                   THEN 'conflict_pending'
                   ELSE first_status
               END
           )
       END AS status
FROM memory;

-- Private: one row per memory that no patch has retired and that has not expired.
CREATE VIEW live_memory AS
SELECT * FROM memory
WHERE status = 'active'
  AND (expires_at IS NULL OR expires_at > strftime('%Y-%m-%dT%H:%M:%f', 'now'));

-- Private: one row per memory from elsewhere and another of its scope that gives its key a
-- different value. Neither author saw the other's memory, or a patch would link the two.
CREATE VIEW key_rivalry AS
SELECT memory.id AS memory_id, rival.id AS rival_id
FROM live_memory AS memory
CROSS JOIN live_memory AS rival
    ON rival.key = memory.key AND rival.session = memory.session AND rival.scope = memory.scope
WHERE memory.key IS NOT NULL
  AND memory.origin IS NOT NULL
  AND rival.seq != memory.seq
  -- Among imports the newest wins, as the cclg format defines.
  AND NOT (memory.origin = 'import' AND rival.origin IS 'import')
  AND (rival.title, rival.body, rival.outcome) IS NOT (memory.title, memory.body, memory.outcome);

-- Private: one row per shared memory that .loom/memory/ corrects or withdraws, until
-- `loom memory sync` takes that in.
CREATE VIEW outdated_memory AS
SELECT memory.seq, memory.id, memory.handle
FROM shared_retirement
CROSS JOIN memory ON memory.id = shared_retirement.memory_id
WHERE memory.status = 'active'
  AND memory.scope NOT IN ('user', 'session')
  AND NOT EXISTS (SELECT 1 FROM patch WHERE patch.id = shared_retirement.patch_id);

-- Private: one row per anchor. A `glob` is matched below the folder in `path`, and `pattern` is the
-- two together, or the path alone.
CREATE VIEW patterned_anchor AS
SELECT *, coalesce(iif(path = '', '', path || '/') || glob, path) AS pattern
FROM (SELECT *, json_extract(written, '$.glob') AS glob FROM anchor);

-- One row per memory and a piece of code that it is about. `name` is null for a file, a folder or a
-- glob, which is in `path`.
-- `state` is current, changed, gone, or unresolved if an imported name has matched nothing yet.
CREATE VIEW anchors AS
SELECT memory.id AS memory_id,
       anchor.pattern AS path,
       iif(anchor.path IS NULL, json_extract(anchor.written, '$.name'), anchor.name) AS name,
       anchor.line,
       CASE
           WHEN anchor.path IS NULL THEN 'unresolved'
           WHEN anchor.state = 'lost' THEN 'gone'
           WHEN anchor.body != anchor.seen_body THEN 'changed'
           ELSE 'current'
       END AS state
FROM patterned_anchor AS anchor
JOIN memory ON memory.seq = anchor.memory_seq;

-- One row per memory, including those that are retired. A forgotten one shows no text.
-- `provenance` says where the words came from, unless someone wrote them here. `marks` sums up, in
-- a few words, what a reader should know before relying on the memory.
CREATE VIEW memories AS
SELECT *,
       CASE
           WHEN importance >= 70 THEN 'hot'
           WHEN importance >= 40 THEN 'active'
           ELSE 'archive'
       END AS tier,
       -- Each mark starts with ', ', and substr() drops that from the first.
       nullif(substr(
           iif(status != 'active', ', ' || status, '')
           -- A record can hold any outcome, so only a plain word is shown.
           || iif(length(outcome) < 30 AND outcome NOT GLOB '*[^a-zA-Z_-]*', ', ' || outcome, '')
           || iif(stale, ', stale', '')
           || iif(scope = 'session', ', session', '')
           || iif(is_mined AND origin IS NOT NULL, ', mined', '')
           || coalesce(', ' || provenance, '')
           || iif(id IN (SELECT id FROM outdated_memory), ', outdated: run `loom memory sync`', ''),
           3
       ), '') AS marks
FROM (
    SELECT id, handle, type,
           iif(status = 'forgotten', '', title) AS title,
           iif(status = 'forgotten', '', body) AS body,
           iif(status = 'forgotten', '', reason) AS reason,
           outcome,
           iif(status = 'forgotten', NULL, key) AS key,
           scope,
           nullif(session, '') AS session,
           source, origin, is_mined, confidence, at, expires_at,
           CASE
               WHEN status = 'active' AND expires_at <= strftime('%Y-%m-%dT%H:%M:%f', 'now')
               THEN 'expired'
               WHEN key IS NOT NULL
                    AND EXISTS (SELECT 1 FROM key_rivalry WHERE memory_id = stored.id)
               THEN 'conflict_pending'
               ELSE status
           END AS status,
           -- A recent memory counts for more, unless its importance was set by hand.
           min(100, lasting + CASE
               WHEN set_importance IS NOT NULL THEN 0
               WHEN at >= date('now', '-7 days') THEN 10
               WHEN at >= date('now', '-30 days') THEN 5
               ELSE 0
           END) AS importance,
           EXISTS (
               SELECT 1 FROM anchor
               WHERE anchor.memory_seq = stored.seq
                 AND anchor.path IS NOT NULL
                 AND (anchor.state = 'lost' OR anchor.body != anchor.seen_body)
           ) AS stale,
           (
               SELECT group_concat(coalesce(name, pattern, json_extract(written, '$.name')), ', ')
               FROM patterned_anchor AS anchor
               WHERE anchor.memory_seq = stored.seq AND stored.status != 'forgotten'
           ) AS code,
           CASE
               WHEN origin = 'sync' THEN 'from the repository'
               WHEN origin IS NOT NULL THEN 'imported'
               WHEN is_mined THEN 'mined'
           END AS provenance
    FROM memory AS stored
);

-- Private: one row per viewer and a memory that applies to it now. A viewer is a session, or '' for
-- no session. Every reader goes through this view, so that "still true" has one definition.
CREATE VIEW in_force AS
SELECT viewer.session AS viewer, memory.seq, memory.id, memory.type, memory.outcome,
       memory.is_mined, memory.origin, memory.lasting, memory.at
FROM viewer
JOIN live_memory AS memory ON memory.session IN ('', viewer.session)
WHERE memory.seq NOT IN (SELECT seq FROM outdated_memory)
  AND (memory.key IS NULL OR (
      NOT EXISTS (SELECT 1 FROM key_rivalry WHERE memory_id = memory.id)
      AND NOT EXISTS (
          SELECT 1 FROM live_memory AS winner
          WHERE winner.key = memory.key
            AND winner.seq != memory.seq
            AND winner.session IN ('', viewer.session)
            -- Of memories with one key, the narrowest scope wins, then one that was written here,
            -- then the newest, and then the lowest id.
            AND (winner.precedence, winner.origin IS NULL, winner.at, memory.id)
                > (memory.precedence, memory.origin IS NULL, memory.at, winner.id)
            -- A memory from elsewhere never hides a user-wide one, or one that was written here.
            AND (winner.origin IS NULL
                 OR winner.scope = memory.scope
                 OR (memory.origin IS NOT NULL AND memory.scope != 'user'))
      )
  ));

-- One row per memory that applies now, outside any session.
CREATE VIEW effective_memories AS
SELECT memories.*
FROM in_force
JOIN memories ON memories.id = in_force.id
WHERE in_force.viewer = '';

-- One row per patch, a memory that it targets, and a memory that replaces that one. `edge` says how
-- the new memory relates to the target.
CREATE VIEW patches AS
SELECT patch.id, patch.operation, target.memory_id AS target_id, successor.memory_id AS new_id,
       -- The reason may quote a memory that was forgotten since.
       CASE
           WHEN patch.operation != 'forget' AND EXISTS (
               SELECT 1 FROM memory
               WHERE id IN (target.memory_id, successor.memory_id) AND status = 'forgotten'
           )
           THEN ''
           ELSE patch.reason
       END AS reason,
       patch.at, patch.undoes,
       CASE
           WHEN target.memory_id IS NULL OR successor.memory_id IS NULL THEN NULL
           WHEN patch.operation IN ('create', 'rollback') THEN NULL
           WHEN patch.operation IN ('supersede', 'refine', 'expand', 'narrow')
           THEN patch.operation || 's'
           WHEN patch.operation = 'resolve_conflict' THEN 'resolves'
           ELSE 'derived_from'
       END AS edge,
       (
           SELECT CASE json ->> 'origin'
                      WHEN 'sync' THEN 'from the repository'
                      WHEN 'import' THEN 'imported'
                  END
           FROM record
           WHERE seq = patch.seq
       ) AS provenance
FROM patch
LEFT JOIN patch_link AS target ON target.patch_id = patch.id AND target.role = 'target'
LEFT JOIN patch_link AS successor ON successor.patch_id = patch.id AND successor.role = 'new';

-- One row per session that was started or has memories of its own. `overlay` counts those.
CREATE VIEW sessions AS
SELECT known.session AS id,
       coalesce((
           SELECT status FROM session_event
           WHERE session = known.session
           ORDER BY at DESC, seq DESC
           LIMIT 1
       ), 'active') AS status,
       (SELECT max(agent) FROM session_event WHERE session = known.session) AS agent,
       (SELECT max(parent) FROM session_event WHERE session = known.session) AS parent,
       (SELECT min(at) FROM session_event WHERE session = known.session) AS started_at,
       (SELECT max(at) FROM session_event WHERE session = known.session) AS updated_at,
       (
           -- The second condition lets SQLite use the partial index `memory_by_session`.
           SELECT count(*) FROM memory
           WHERE session = known.session AND session != '' AND status = 'active'
       ) AS overlay
FROM (
    SELECT session FROM session_event
    UNION
    SELECT session FROM viewer WHERE session != ''
) AS known;
