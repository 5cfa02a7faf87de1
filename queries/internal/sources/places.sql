-- Each memory that follows a file, with each file that it is written in.
SELECT memory.handle, place.path, place.is_on_request
FROM source_place AS place
CROSS JOIN memory ON memory.id = place.memory_id
ORDER BY place.path;
