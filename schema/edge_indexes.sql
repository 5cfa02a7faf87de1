-- The indexes on the rows that resolving writes. A full build makes them last.
CREATE INDEX edge_by_target ON edge (target_id) WHERE target_id IS NOT NULL;
CREATE INDEX edge_by_source ON edge (source_id) WHERE source_id IS NOT NULL;
CREATE INDEX unknown_call_by_name ON edge (name) WHERE unknown = 1;
CREATE INDEX import_by_target ON import (target_id) WHERE target_id IS NOT NULL;
CREATE INDEX edge_by_library_symbol ON edge (library_symbol_id)
    WHERE library_symbol_id IS NOT NULL;
CREATE INDEX import_by_library_symbol ON import (library_symbol_id)
    WHERE library_symbol_id IS NOT NULL;
