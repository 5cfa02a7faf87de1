-- The files in which a name counts as a use of it.
SELECT path FROM file WHERE grammar IS NOT NULL OR purpose = 'live';
