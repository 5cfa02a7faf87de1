-- Every record, or only the user's or the project's, in the order of their arrival.
SELECT seq, is_user, json FROM record WHERE :user IS NULL OR is_user = :user ORDER BY seq;
