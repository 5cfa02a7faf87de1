-- What each agent's session has been through. It belongs to this worktree, and is in no journal.
CREATE TABLE session_note (
    session TEXT NOT NULL,
    kind    TEXT NOT NULL,  -- 'read', 'sent', 'told' or 'owed', as src/memory/notes.rs explains
    subject TEXT NOT NULL,
    at      INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (session, kind, subject)
) WITHOUT ROWID;

-- One row per answered call. No argument and no answer is kept.
CREATE TABLE usage_entry (
    at        INTEGER NOT NULL,
    via       TEXT NOT NULL,     -- 'cli', 'mcp' or 'hook'
    operation TEXT NOT NULL,
    micros    INTEGER NOT NULL,
    bytes     INTEGER NOT NULL,  -- of the answer
    instead   INTEGER            -- the measured bytes of the files or the diff that it stood for
);
