-- The files that the run :run loaded, and that have been edited or removed since.
SELECT observed.path, observed.top_level_hash
FROM observed_file AS observed
LEFT JOIN file ON file.path = observed.path
WHERE observed.run_id = :run AND observed.digest IS NOT file.digest;
