-- The derived tables. Their content comes from the files on disk, and they are dropped and built
-- again whenever the code that derives them changes. They are private: programs read the views.
--
-- The tests compare every table here between an updated index and a new one. If a new column holds
-- an id, tests/support/dump.rs must say of what.

-- One row per folder that was listed. It is listed again only when a stamp changes.
CREATE TABLE folder (
    path         TEXT PRIMARY KEY,  -- '' for the root
    stamp        INTEGER NOT NULL,  -- hash of size, times and inode; 0 if too recent to trust
    ignore_stamp INTEGER,           -- the stamp of its .gitignore, if it has one
    rules        INTEGER NOT NULL,  -- hash of the ignore rules that this folder adds
    skipped      TEXT               -- why its entries are left out, or null
) WITHOUT ROWID;

-- One row per way of reading files. A language may have several, as TypeScript has.
CREATE TABLE grammar (
    key        TEXT PRIMARY KEY,
    language   TEXT NOT NULL,
    level      TEXT NOT NULL,    -- full, template, outline, pack or patterns
    extensions TEXT              -- separated by spaces; null if only the language pack knows them
) WITHOUT ROWID;

-- One row per file that is not ignored.
CREATE TABLE file (
    id       INTEGER PRIMARY KEY,
    path     TEXT NOT NULL,
    stamp    INTEGER,  -- as for a folder; null if it is never opened, and so is not watched
    digest   INTEGER,  -- hash of the content
    grammar  TEXT,     -- the key of the grammar that it was parsed with; null if it was not parsed
    dialect  TEXT,     -- languages that can call each other share one
    language TEXT,
    lines    INTEGER,
    is_test  INTEGER NOT NULL,
    -- What a file that was not parsed is for: 'live' if a name in it counts as a reference, and
    -- otherwise 'translation' or 'inert'.
    purpose  TEXT,
    skipped  TEXT,     -- why it was not read, or null
    partial  TEXT      -- why some of its definitions may be missing, or null
);

-- What a file says, so that it can be resolved again without being parsed again.
CREATE TABLE file_facts (
    file_id INTEGER PRIMARY KEY,
    facts   BLOB NOT NULL
);

-- Every key, which is a 32-bit hash, that resolving a file asked about. A row holds the keys with
-- one first byte, for 256 files. src/store/reads.rs explains why.
CREATE TABLE file_reads (
    id      INTEGER PRIMARY KEY,  -- the file's id, with its last byte replaced by the key's first
    entries BLOB NOT NULL         -- four bytes each: the id's last byte, and the rest of the key
);

-- What a manifest says about where modules live.
CREATE TABLE manifest (
    file_id INTEGER PRIMARY KEY,
    summary BLOB NOT NULL
);

-- One row per entry in a manifest's lists of dependencies. The view `dependencies` explains it.
CREATE TABLE dependency (
    file_id     INTEGER NOT NULL,
    seq         INTEGER NOT NULL,
    line        INTEGER NOT NULL,
    ecosystem   TEXT NOT NULL,
    name        TEXT NOT NULL,
    requirement TEXT NOT NULL,
    section     TEXT NOT NULL,
    role        TEXT NOT NULL,
    PRIMARY KEY (file_id, seq)
) WITHOUT ROWID;

-- Which files hold something that is found without an import, such as a Rust `impl`.
CREATE TABLE provider (
    key     INTEGER NOT NULL,
    file_id INTEGER NOT NULL,
    PRIMARY KEY (key, file_id)
) WITHOUT ROWID;

-- One row per definition.
CREATE TABLE symbol (
    id             INTEGER PRIMARY KEY,  -- file_id * 2^20 + a number that survives edits
    file_id        INTEGER NOT NULL,
    parent_id      INTEGER,
    name           TEXT NOT NULL,
    nested_name    TEXT,                 -- the qualified name, or null if that is just `name`
    qualified_name TEXT AS (coalesce(nested_name, name)),
    kind           TEXT NOT NULL,
    line           INTEGER NOT NULL,
    end_line       INTEGER NOT NULL,
    signature      TEXT NOT NULL,
    doc            TEXT,
    body           INTEGER NOT NULL,     -- hash of its lines, ignoring its name and their layout
    branches       INTEGER NOT NULL,     -- how many conditions and loops its lines have
    marks          INTEGER NOT NULL,     -- the bits of `facts::Marks`, which the `is_` columns name
    column         INTEGER,              -- of the name, in characters from 1; null if not written
    is_exported    INTEGER AS (marks & 1 != 0),
    is_annotated   INTEGER AS (marks & 2 != 0),   -- has a framework's decorator or annotation
    is_marked_test INTEGER AS (marks & 4 != 0),   -- is annotated as a test
    is_unlisted    INTEGER AS (marks & 32 != 0),  -- is a test's block, or a literal's member
    is_marked_setup INTEGER AS (marks & 128 != 0),     -- is a hook, or is annotated as set-up
    has_computed_title INTEGER AS (marks & 64 != 0),   -- of a test or a suite
    is_fixture     INTEGER AS (marks & 16 != 0)
);

-- The names of the numbers in `edge.kind`. src/store/kinds.rs fills it, and explains each.
CREATE TABLE edge_kind (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    use_kind TEXT  -- how the source uses the target; null for a kind that has no target
);

-- The names of the numbers in `edge.form`, from the same file.
CREATE TABLE call_form (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

-- One row per name outside the repository that an edge or an import leads to.
CREATE TABLE library_symbol (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL,  -- the last part of the path
    path    TEXT NOT NULL,  -- the import path, such as os.path.join or net/http.Client.Do
    dialect TEXT NOT NULL,
    package TEXT            -- null for the standard library, and for a global
);
CREATE INDEX library_symbol_by_name ON library_symbol (name, path);

-- One row per mention of a definition. It belongs to the file in which the mention is written.
-- Queries select a kind of edge through the views in edge_views.sql.
CREATE TABLE edge (
    file_id   INTEGER NOT NULL,
    seq       INTEGER NOT NULL,
    kind      INTEGER NOT NULL,  -- an id of `edge_kind`
    line      INTEGER NOT NULL,
    name      TEXT NOT NULL,     -- as it is written
    source_id INTEGER,           -- the symbol that holds the mention; null at the top of a file
    target_id INTEGER,           -- the symbol that is mentioned; null unless it was resolved
    unknown   INTEGER NOT NULL,  -- 1 if loom cannot tell the target; 0 if resolved or external
    form      INTEGER NOT NULL,  -- an id of `call_form`
    column    INTEGER,           -- as for a symbol
    library_symbol_id INTEGER,   -- the external name that is mentioned, if it is known
    rule      TEXT,              -- the framework's rule that made it; null if the resolver did
    is_possible INTEGER NOT NULL,  -- 1 if a rule made it, and the target may be another
    PRIMARY KEY (file_id, seq)
) WITHOUT ROWID;

-- One row per read or write of a member on a value whose type is unknown. These are kept apart from
-- `edge`, and without an index, since they are many and only questions about one name read them.
CREATE TABLE unknown_reference (
    file_id   INTEGER NOT NULL,
    seq       INTEGER NOT NULL,
    line      INTEGER NOT NULL,
    column    INTEGER,
    name      TEXT NOT NULL,
    source_id INTEGER,           -- as for an edge
    PRIMARY KEY (file_id, seq)
) WITHOUT ROWID;

-- One row per imported module.
CREATE TABLE import (
    file_id   INTEGER NOT NULL,
    seq       INTEGER NOT NULL,
    line      INTEGER NOT NULL,
    module    TEXT NOT NULL,
    target_id INTEGER,           -- the imported file; null if it is not in the repository
    eager     INTEGER NOT NULL,  -- 0 if it is inside a function, or imports only types
    dynamic   INTEGER NOT NULL,  -- 1 if a call makes it, such as import("./cart")
    column    INTEGER,           -- of the module, as for a symbol
    library_symbol_id INTEGER,   -- the external module, as it is imported
    PRIMARY KEY (file_id, seq)
) WITHOUT ROWID;

-- The files that have changed since memories were last tied to the code. It stays empty while no
-- memory has an anchor.
CREATE TABLE touched_file (
    path TEXT PRIMARY KEY  -- '' stands for every file
) WITHOUT ROWID;

-- The symbols that have appeared in those files.
CREATE TABLE new_symbol (
    id INTEGER PRIMARY KEY
);

-- The subscriptions that the next four tables were filled for. There is at most one row.
CREATE TABLE source_selection (
    fingerprint TEXT NOT NULL
);

-- The files that have changed since then. It stays empty while `source_selection` is.
CREATE TABLE unread_file (
    path TEXT PRIMARY KEY
) WITHOUT ROWID;

-- One row per rule file, decision record and file with marked comments that memories follow.
CREATE TABLE source_file (
    path     TEXT PRIMARY KEY,
    stamp    INTEGER NOT NULL,  -- as for a folder
    passages TEXT NOT NULL      -- what it says, as JSON
);

-- One row per such memory and a file that it is written in.
CREATE TABLE source_place (
    memory_id     TEXT NOT NULL,
    path          TEXT NOT NULL,
    is_on_request INTEGER NOT NULL,  -- 1 for a rule that its host loads only when asked to
    PRIMARY KEY (memory_id, path)
) WITHOUT ROWID;

-- Each name in those files that code was ever found for, so that `doctor` can tell that it is gone.
CREATE TABLE source_name (
    name TEXT PRIMARY KEY
) WITHOUT ROWID;

-- The search index, with one row per parsed file. The terms are already split and stemmed.
CREATE VIRTUAL TABLE code_words USING fts5 (
    path, names, docs, body, content = '', tokenize = 'ascii'
);
CREATE VIRTUAL TABLE code_vocabulary USING fts5vocab (code_words, row);

-- The terms that `code_words` was given for a file. It must be given them again to delete the row.
CREATE TABLE file_terms (
    file_id INTEGER PRIMARY KEY,
    terms   BLOB NOT NULL
);

-- The newest ancestors of HEAD, without merges. They are read only when a command needs them.
CREATE TABLE ancestor (
    id      INTEGER PRIMARY KEY,
    hash    TEXT NOT NULL UNIQUE,
    age     INTEGER NOT NULL,  -- 0 for the newest; a parent is older than its child
    author  TEXT NOT NULL,
    at      INTEGER NOT NULL,  -- seconds since 1970
    subject TEXT NOT NULL,
    is_fix  INTEGER NOT NULL,  -- as far as the words of its subject tell
    files   INTEGER NOT NULL   -- how many files it changed
);

-- One row per such commit and a file that it changed.
CREATE TABLE ancestor_file (
    ancestor_id INTEGER NOT NULL,
    new_path    TEXT NOT NULL,  -- in that commit
    old_path    TEXT,           -- before it, if it was renamed
    path        TEXT NOT NULL,  -- at HEAD, after any later renames
    status      TEXT NOT NULL,
    PRIMARY KEY (ancestor_id, new_path)
) WITHOUT ROWID;
CREATE INDEX ancestor_file_by_path ON ancestor_file (path);

-- What `ancestor` was last read for. There is at most one row.
CREATE TABLE ancestry (
    head  TEXT NOT NULL,     -- the commit, and where a shallow clone ends
    depth INTEGER NOT NULL   -- how many commits were asked for
);

-- One row per memory that a file in .loom/memory/ retires, or whose file a commit has deleted,
-- unless that had been taken in when the folder last changed. The table follows the folder, so
-- switching branches undoes it.
CREATE TABLE shared_retirement (
    memory_id TEXT NOT NULL,
    patch_id  TEXT NOT NULL,  -- '' for a tombstone
    PRIMARY KEY (memory_id, patch_id)
) WITHOUT ROWID;

-- The stamp of .loom/memory/ when `shared_retirement` was filled. It is -1 if there was no such
-- folder.
CREATE TABLE shared_folder (
    stamp INTEGER NOT NULL
);
