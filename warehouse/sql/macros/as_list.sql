-- Lets a filter take one value or a list of them.
CREATE MACRO as_list(x) AS CASE WHEN typeof(x) LIKE '%[]' THEN x::VARCHAR[] ELSE [x::VARCHAR] END;
