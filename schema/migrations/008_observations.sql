-- What traced runs and coverage reports saw. Code is kept by its path, its qualified name and a
-- hash, and not by ids or lines, so that it outlasts edits elsewhere and rebuilds of the index.

-- One row per traced command or imported report that still has a test.
CREATE TABLE observed_run (
    id     INTEGER PRIMARY KEY,
    source TEXT NOT NULL  -- 'trace' or 'coverage'
);

-- One row per run and file that it loaded, as the file was then.
CREATE TABLE observed_file (
    run_id         INTEGER NOT NULL,
    path           TEXT NOT NULL,
    digest         INTEGER NOT NULL,  -- hash of the content
    top_level_hash INTEGER NOT NULL,  -- hash of what stands outside its functions
    PRIMARY KEY (run_id, path)
) WITHOUT ROWID;

-- One row per test, in the latest run of each source that had it. Each run also has a row with an
-- empty path, for what it ran outside its tests.
CREATE TABLE observed_test (
    id          INTEGER PRIMARY KEY,
    run_id      INTEGER NOT NULL,
    path        TEXT NOT NULL,
    name        TEXT NOT NULL,    -- qualified, or '' for a whole file
    is_complete INTEGER NOT NULL  -- 1 if it passed, and all that it depends on was recorded
);
CREATE INDEX observed_test_by_name ON observed_test (path, name);

-- One row per version of a function that was seen to run.
CREATE TABLE observed_function (
    id          INTEGER PRIMARY KEY,
    path        TEXT NOT NULL,
    name        TEXT NOT NULL,  -- qualified
    body_hash   INTEGER NOT NULL,
    depths_hash INTEGER NOT NULL DEFAULT 0,  -- hash of Python's indentation, which the other lacks
    UNIQUE (path, name, body_hash, depths_hash)
);

-- One row per function and test that ran it.
CREATE TABLE observed_execution (
    function_id INTEGER NOT NULL,
    test_id     INTEGER NOT NULL,
    PRIMARY KEY (function_id, test_id)
) WITHOUT ROWID;

-- One row per file that a coverage report measured.
CREATE TABLE covered_file (
    path   TEXT PRIMARY KEY,
    digest INTEGER NOT NULL,  -- hash of the content that was measured
    ran    TEXT NOT NULL,     -- JSON: the lines that ran
    missed TEXT NOT NULL      -- JSON: the lines that could have run, and did not
);
