-- The ledger: a set of immutable records with global ids. The journals hold the same records, and
-- either can restore the other. docs/memory.md has their format.

CREATE TABLE record (
    seq     INTEGER PRIMARY KEY AUTOINCREMENT,
    id      TEXT NOT NULL UNIQUE,
    kind    TEXT NOT NULL,
    is_user INTEGER NOT NULL,  -- it is in the user's journal, which no project's record can change
    json    TEXT NOT NULL
);
CREATE INDEX record_by_kind ON record (kind);

-- The tables below spread records into columns.

CREATE TABLE memory (
    seq           INTEGER PRIMARY KEY,  -- its record's
    id            TEXT NOT NULL UNIQUE,
    handle        TEXT NOT NULL UNIQUE,
    type          TEXT NOT NULL,
    title         TEXT NOT NULL,
    body          TEXT NOT NULL,
    reason        TEXT NOT NULL,
    outcome       TEXT,              -- such as 'rejected'
    key           TEXT,              -- memories that share one compete
    scope         TEXT NOT NULL,
    session       TEXT NOT NULL,     -- whose overlay it is in, or ''
    source        TEXT NOT NULL,
    origin        TEXT,              -- 'sync' or 'import', if it was not written here
    is_mined      INTEGER NOT NULL,
    confidence    REAL NOT NULL,
    at            TEXT NOT NULL,
    expires_at    TEXT,
    first_status  TEXT NOT NULL,     -- what it is while no patch says otherwise
    status        TEXT NOT NULL,     -- kept equal to the view `memory_status`, so that it can be indexed
    anchored_at   TEXT NOT NULL,     -- when its anchors were last confirmed
    type_weight   INTEGER NOT NULL,
    is_emphatic   INTEGER NOT NULL,  -- it says "never", "must" or the like
    links         INTEGER NOT NULL,
    set_importance INTEGER,
    -- Importance without recency, which the view `memories` adds.
    lasting INTEGER GENERATED ALWAYS AS (coalesce(
        set_importance,
        10 + type_weight + 30 * (is_emphatic AND NOT is_mined) + CASE WHEN links > 2 THEN 10 WHEN links > 0 THEN 5 ELSE 0 END
    )) STORED,
    precedence INTEGER GENERATED ALWAYS AS (
        CASE scope WHEN 'session' THEN 4 WHEN 'project' THEN 3 WHEN 'workspace' THEN 2 WHEN 'global' THEN 1 ELSE 0 END
    ) STORED
);
CREATE INDEX memory_by_type ON memory (type, is_mined, lasting, at) WHERE status = 'active';
CREATE INDEX memory_by_key ON memory (key, session) WHERE key IS NOT NULL;
CREATE INDEX memory_by_session ON memory (session) WHERE session != '';
CREATE INDEX memory_by_outcome ON memory (outcome, lasting, at) WHERE outcome IS NOT NULL;
CREATE INDEX mined_memory ON memory (seq) WHERE is_mined;
CREATE INDEX doubtful_memory ON memory (seq) WHERE status != 'active' OR key IS NOT NULL OR expires_at IS NOT NULL OR session != '';
CREATE INDEX pending_memory ON memory (id) WHERE status = 'conflict_pending';

-- The highest number that each type's handles have had. None is used twice.
CREATE TABLE handle_counter (
    prefix TEXT PRIMARY KEY,
    last   INTEGER NOT NULL
) WITHOUT ROWID;

-- Each session that has an overlay, and '' for no session.
CREATE TABLE viewer (
    session TEXT PRIMARY KEY
) WITHOUT ROWID;
INSERT INTO viewer VALUES ('');

CREATE TABLE patch (
    seq       INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    operation TEXT NOT NULL,
    retires_as TEXT,             -- the status that it gives its targets
    is_adopted INTEGER NOT NULL, -- from another tool's history, where it saw the patches before it
    undoes    TEXT,
    reason    TEXT NOT NULL,
    at        TEXT NOT NULL
);

CREATE TABLE patch_link (
    patch_id  TEXT NOT NULL,
    role      TEXT NOT NULL,  -- 'target', 'new', or 'spared': an adopted rollback took this target back
    memory_id TEXT NOT NULL,
    PRIMARY KEY (patch_id, role, memory_id)
) WITHOUT ROWID;
CREATE INDEX patch_link_by_memory ON patch_link (memory_id, role);

-- One row per piece of code that a memory is about, and where this worktree has it now.
CREATE TABLE anchor (
    memory_seq INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    written    TEXT NOT NULL,  -- the anchor in the record, as JSON
    state      TEXT NOT NULL,  -- 'new', 'bound' or 'lost'
    path       TEXT,           -- the rest is as last seen. Null: a name that has never resolved
    name       TEXT,           -- qualified. Null: a file or folder
    line       INTEGER,
    body       INTEGER,        -- the hash of the body that the memory speaks of
    seen_body  INTEGER,
    sketch     TEXT,
    PRIMARY KEY (memory_seq, position)
) WITHOUT ROWID;
CREATE INDEX anchor_by_place ON anchor (path, name, state, line);
CREATE INDEX unbound_anchor ON anchor (state) WHERE state != 'bound';

CREATE TABLE session_event (
    seq     INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    status  TEXT NOT NULL,
    agent   TEXT,
    parent  TEXT,
    at      TEXT NOT NULL
);
CREATE INDEX session_event_by_session ON session_event (session, at);

CREATE TABLE checkpoint (
    seq          INTEGER PRIMARY KEY,
    worktree     TEXT NOT NULL,
    session      TEXT NOT NULL,
    is_automatic INTEGER NOT NULL,
    at           TEXT NOT NULL
);

-- The words of each memory and each piece of evidence, under its record's seq.
CREATE VIRTUAL TABLE memory_words USING fts5 (words, content = '', tokenize = 'porter unicode61');
CREATE VIRTUAL TABLE evidence_words USING fts5 (words, content = '', tokenize = 'porter unicode61');

CREATE INDEX audited_update ON audit_entry (seq) WHERE action = 'index';
