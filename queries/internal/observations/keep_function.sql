-- Stores a version of a function, unless it is already known, and returns its id.
INSERT INTO observed_function (path, name, body_hash, depths_hash)
VALUES (:path, :name, :body_hash, :depths_hash)
ON CONFLICT DO UPDATE SET path = path
RETURNING id;
