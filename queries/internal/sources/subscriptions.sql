-- The project's subscriptions, the oldest first.
SELECT json FROM record WHERE kind = 'subscription' AND NOT is_user ORDER BY json ->> 'at', id;
