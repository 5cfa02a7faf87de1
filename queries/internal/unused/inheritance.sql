-- Each type with a direct base of it, and each method with a method that it overrides.
SELECT source_id, target_id FROM inherits_edge WHERE target_id IS NOT NULL
UNION ALL
SELECT source_id, target_id FROM override_edge WHERE target_id IS NOT NULL;
