-- Whether a hook has seen :session or one of its subagents cause a STOP, and no turn has since
-- ended with all of them mended.
SELECT EXISTS (
    SELECT 1 FROM session_note
    -- A subagent's id follows its session's after a space, which sorts just before `!`.
    WHERE kind = 'base' AND session BETWEEN :session AND :session || '!'
);
