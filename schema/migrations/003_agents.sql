-- What each agent's session has been through. It belongs to this worktree, and is in no journal.
CREATE TABLE session_note (
    session TEXT NOT NULL,
    kind    TEXT NOT NULL,  -- 'read': a path; 'sent': the digest of something that the agent was given
    subject TEXT NOT NULL,
    at      INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (session, kind, subject)
) WITHOUT ROWID;
