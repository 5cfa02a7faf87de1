-- The files in which an edit is looked for after each shell command. Translations, and inert files
-- of no known format such as images, are left out, since they can be most of a repository.
SELECT path FROM file
WHERE stamp IS NOT NULL
   OR purpose = 'live'
   OR (purpose = 'inert' AND language IS NOT NULL AND language <> 'gettext');
