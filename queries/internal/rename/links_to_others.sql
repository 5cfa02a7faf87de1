-- The lines from which a framework certainly finds a symbol that is called :name.
SELECT DISTINCT file.path, use.line
FROM symbol
CROSS JOIN link_use AS use ON use.symbol_id = symbol.id
CROSS JOIN file ON file.id = use.file_id
WHERE symbol.name = :name AND use.certainty = 'certain' AND use.kind IN ('reference', 'call');
