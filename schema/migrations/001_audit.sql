-- Permanent tables are migrated, never dropped, and have no foreign key into derived ones.

-- What the store knows about itself, such as the version of loom that derived the index.
CREATE TABLE state (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- One row per change to the store, written in the transaction that made it.
CREATE TABLE audit_entry (
    seq     INTEGER PRIMARY KEY AUTOINCREMENT,
    at      TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
    action  TEXT NOT NULL,
    subject TEXT,
    detail  TEXT  -- a JSON object
);
