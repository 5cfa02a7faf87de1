-- The derived tables that say how the code is built. What derived.sql says of its tables holds.

-- One row per Go module, Go workspace and .NET project.
CREATE TABLE project (
    manifest TEXT PRIMARY KEY  -- the path of the file that defines it
) WITHOUT ROWID;

-- The Go module or C# project of each file that is compiled by exactly one.
CREATE TABLE file_project (
    file_id INTEGER PRIMARY KEY,
    project TEXT NOT NULL  -- the path of its manifest
);

-- Which projects are built together. A build is a project that no other references, together with
-- all the projects that it references.
CREATE TABLE build_member (
    project TEXT NOT NULL,
    build   INTEGER NOT NULL,
    PRIMARY KEY (project, build)
) WITHOUT ROWID;

-- The compile_commands.json that C and C++ were read with. There is at most one row.
CREATE TABLE compile_database (
    path     TEXT NOT NULL,     -- where it was found
    source   TEXT NOT NULL,     -- its absolute path, without links
    stamp    INTEGER NOT NULL,  -- as for a folder
    skipped  TEXT,              -- why it is not used, or null
    commands BLOB NOT NULL      -- its include folders and macros
);

-- What was asked of the disk to find and read the installed libraries, with the answers.
CREATE TABLE library_observation (
    ecosystem    TEXT PRIMARY KEY,  -- such as python or npm
    observations BLOB NOT NULL
);
