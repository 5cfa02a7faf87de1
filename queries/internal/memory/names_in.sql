-- The names that the file at :path declares, such as routes. An anchor is looked at again only when
-- its own file changes, so a name's body is what that file has for it: a handler, or all its text.
SELECT file.path, symbol.name, symbol.qualified_name, name.kind, symbol.line, symbol.end_line,
       coalesce(
           (SELECT body FROM symbol WHERE id = name.handler_id AND file_id = file.id),
           (SELECT file.digest FROM whole_file_name WHERE id = name.id),
           symbol.body
       ) AS body
FROM file
CROSS JOIN symbol ON symbol.file_id = file.id AND symbol.kind = 'name'
CROSS JOIN app_name AS name ON name.id = symbol.id
WHERE file.path = :path
ORDER BY symbol.line, symbol.qualified_name;
