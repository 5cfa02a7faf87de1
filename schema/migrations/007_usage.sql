-- The bytes that an agent without loom would have read in place of the answer, where that is known.
-- It replaces `instead`, which counted whole files and so overstated savings.
ALTER TABLE usage_entry ADD COLUMN alternative_bytes INTEGER;
