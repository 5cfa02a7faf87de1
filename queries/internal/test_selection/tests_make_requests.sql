-- Whether loom follows any request from a test to a route, by its address or by its URL name.
SELECT EXISTS (
    SELECT 1
    FROM app_use AS use
    CROSS JOIN file ON file.id = use.file_id
    CROSS JOIN app_link AS link ON link.file_id = use.file_id AND link.use_seq = use.seq
    WHERE use.kind IN ('route', 'url') AND file.is_test AND use.source_id IS NOT NULL
);
