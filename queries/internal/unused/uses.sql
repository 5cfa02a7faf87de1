-- The places that lead to a symbol or a name of the repository. `is_link` is set where a
-- framework's rule leads there.
SELECT target_id AS symbol_id, source_id AS dependent_id, file_id, line, column,
       rule IS NOT NULL AS is_link
FROM edge
WHERE target_id IS NOT NULL
  AND kind NOT IN (SELECT id FROM edge_kind WHERE use_kind = 'overrides')
UNION ALL
SELECT symbol_id, dependent_id, file_id, line, NULL, FALSE FROM platform_variant_use
UNION ALL
SELECT symbol_id, dependent_id, file_id, line, NULL, FALSE
FROM observed_use
WHERE EXISTS (SELECT 1 FROM observed_call);
