-- The files in which an edit is looked for after each shell command. Translations and files of no
-- known format, such as images, are left out, since they can be half of a repository.
SELECT path FROM file
WHERE stamp IS NOT NULL OR purpose = 'live' OR (purpose = 'inert' AND language IS NOT NULL);
