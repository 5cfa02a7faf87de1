-- Each method with a :name, and a method that it overrides.
SELECT override.source_id, override.target_id
FROM symbol
CROSS JOIN override_edge AS override ON override.source_id = symbol.id
WHERE symbol.name = :name;
