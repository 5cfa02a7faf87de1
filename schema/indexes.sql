-- A full build makes these after its rows, which takes half the time of keeping them up as it goes.
CREATE UNIQUE INDEX file_by_path ON file (path);
CREATE INDEX provider_by_key ON provider (key);
CREATE INDEX symbol_by_name ON symbol (name);
CREATE INDEX symbol_by_file ON symbol (file_id);
CREATE INDEX symbol_by_parent ON symbol (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX edge_by_target ON edge (target_id) WHERE target_id IS NOT NULL;
CREATE INDEX edge_by_source ON edge (source_id) WHERE source_id IS NOT NULL;
CREATE INDEX unknown_call_by_name ON edge (name) WHERE unknown = 1;
CREATE INDEX import_by_target ON import (target_id) WHERE target_id IS NOT NULL;
