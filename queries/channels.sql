-- List who emits on each named channel, event or signal, and who listens.
--
-- :text  text?      Part of a channel's name.
-- :path  path = ""  Only in this file or folder.
--
-- group: {channel}
-- row: {role} {path}:{line}[ {symbol}]
-- empty: no channel was found
-- example: loom query channels
SELECT * FROM channels
WHERE within(path, :path) AND is_own(path) AND holds(channel, :text)
ORDER BY channel, role, path, line;
