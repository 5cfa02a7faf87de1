-- The ids of the names with a :kind and a :key.
SELECT id FROM app_name WHERE kind = :kind AND key = :key;
