-- Whether any memory follows a file.
SELECT EXISTS (SELECT 1 FROM source_place);
