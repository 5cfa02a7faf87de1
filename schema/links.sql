-- The derived tables of the application layer. What derived.sql says of its tables holds.

-- What the rules found in a file, so that it can be linked again without being resolved again.
CREATE TABLE file_matches (
    file_id INTEGER PRIMARY KEY,
    matches BLOB NOT NULL
);

-- The part of that which bears on other files: mounts, groups' guards, roots, wrappers and offers.
CREATE TABLE shared_matches (
    path    TEXT PRIMARY KEY,
    matches BLOB NOT NULL
);

-- A hash of the rows that linking last wrote for a file, so that it need not write the same again.
CREATE TABLE link_digest (
    file_id INTEGER NOT NULL,
    row_set TEXT NOT NULL,  -- names or links
    digest  INTEGER NOT NULL,
    PRIMARY KEY (file_id, row_set)
) WITHOUT ROWID;

-- One row per declaration of a name and each full key that its mounts give it. Unless the name
-- only means another symbol, `symbol` has a row with the same id, of the kind 'name'.
CREATE TABLE app_name (
    id           INTEGER PRIMARY KEY,  -- in the upper half of its file's ids; it survives edits
    file_id      INTEGER NOT NULL,
    seq          INTEGER NOT NULL,     -- its position among the names of the file
    symbol_id    INTEGER NOT NULL,     -- where uses lead: `id`, or the symbol that the name means
    kind         TEXT NOT NULL,        -- such as route or template
    key          TEXT NOT NULL,        -- with its prefixes; a route's may start with a verb
    has_holes    INTEGER NOT NULL,     -- 1 if each … in `key` stands for something unknown
    is_grouped   INTEGER NOT NULL,     -- 1 if mounts can change its key
    may_repeat   INTEGER NOT NULL,     -- 1 if several declarations of one key are normal
    visible_path TEXT,                 -- the file or folder that sees it; null if all do
    visible_from INTEGER,              -- the lines of that file that see it; null if all do
    visible_to   INTEGER,
    line         INTEGER NOT NULL,
    column       INTEGER,              -- of the key's text, if that is written here
    source_id    INTEGER,              -- the symbol that holds the declaration
    handler_id   INTEGER,              -- the symbol that it runs
    handler      TEXT,                 -- that as it is written; null if it has no name
    rule         TEXT NOT NULL
);
CREATE INDEX app_name_by_key ON app_name (kind, key);
CREATE INDEX app_name_with_holes ON app_name (kind) WHERE has_holes;
CREATE INDEX app_name_by_symbol ON app_name (symbol_id) WHERE symbol_id != id;

-- One row per guard of a name, with those that its groups add, and per guard of a symbol.
CREATE TABLE app_guard (
    file_id    INTEGER NOT NULL,
    seq        INTEGER NOT NULL,  -- a name's guards are in the order in which they run
    guarded_id INTEGER NOT NULL,  -- a name, a handler, or a class of handlers
    guard_id   INTEGER,           -- null if it is no symbol of the repository
    written    TEXT NOT NULL,
    PRIMARY KEY (file_id, seq)
) WITHOUT ROWID;
CREATE INDEX app_guard_by_guarded ON app_guard (guarded_id);

-- One row per use of a name, whether or not anything declares it.
CREATE TABLE app_use (
    file_id     INTEGER NOT NULL,
    seq         INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    key         TEXT NOT NULL,     -- of several, the one that is declared, or else the first
    has_holes   INTEGER NOT NULL,  -- as for a name
    has_alternatives INTEGER NOT NULL,  -- 1 if it has several keys
    is_plain    INTEGER NOT NULL,  -- 1 if it has one key, and only that very text can match it
    is_optional INTEGER NOT NULL,  -- 1 if the application works without the name
    is_certain  INTEGER NOT NULL,  -- 0 if the place may use another key instead
    line        INTEGER NOT NULL,
    column      INTEGER,
    source_id   INTEGER,           -- the symbol that holds the use, or the name whose body does
    rule        TEXT NOT NULL,
    PRIMARY KEY (file_id, seq)
) WITHOUT ROWID;
CREATE INDEX app_use_by_key ON app_use (kind, is_plain, key);

-- One row per such use and a name that it leads to. Each is a row of `edge` too.
CREATE TABLE app_link (
    file_id     INTEGER NOT NULL,
    use_seq     INTEGER NOT NULL,
    name_id     INTEGER NOT NULL,
    is_possible INTEGER NOT NULL,
    PRIMARY KEY (file_id, use_seq, name_id)
) WITHOUT ROWID;
CREATE INDEX app_link_by_name ON app_link (name_id);
