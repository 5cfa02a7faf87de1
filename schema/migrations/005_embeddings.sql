-- One row per text that a model has embedded. It costs too much to lose with the derived tables.
CREATE TABLE embedding (
    model  TEXT NOT NULL,
    digest INTEGER NOT NULL,  -- of the text's content; negative for a memory
    vector BLOB NOT NULL,     -- a signed byte for each dimension
    UNIQUE (model, digest)
);
