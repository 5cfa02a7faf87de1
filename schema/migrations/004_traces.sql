-- One row per call that `loom trace` saw. Names rather than lines, so that it outlasts edits.
CREATE TABLE observed_call (
    callee_path TEXT NOT NULL,
    callee      TEXT NOT NULL,     -- qualified
    caller_path TEXT NOT NULL,
    caller      TEXT NOT NULL,     -- qualified, or '' at the top of the file
    below       INTEGER NOT NULL,  -- how many lines the call stood under the caller's name
    PRIMARY KEY (callee_path, callee, caller_path, caller)
) WITHOUT ROWID;
