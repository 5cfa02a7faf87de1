-- Makes the anchors of a symbol look for it under its new name.
UPDATE anchor SET name = :new, state = 'new' WHERE path = :path AND name = :old;
