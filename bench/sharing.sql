-- The facts that only one of the projects `shared` and `plain` has, each with the reason, if any, that excuses it.

SET work_mem = '256MB';

-- A file that only uses a class may know it as a struct; answers take the kind from the definition.
CREATE TEMPORARY TABLE facts AS
SELECT project, path, line, byte_column, symbol,
       concat_ws(' ', replace(kind, 'class', 'struct'), qualified_name, roles, 'in ' || function) AS fact
FROM refdex.occurrences
UNION ALL
SELECT f.project, f.path, 0, 0, s.id, concat_ws(' ', replace(s.kind, 'class', 'struct'), s.qualified_name, 'as ' || s.signature)
FROM refdex.files f CROSS JOIN refdex.facts_symbols(nullif(f.facts, '')) s;

WITH sided AS (
    SELECT min(project) AS project, max(project) AS other, path, line, byte_column, symbol, fact
    FROM facts GROUP BY path, line, byte_column, symbol, fact
), judged AS (
    -- Both have it, with the same place and wording but for a number, and the wording itself is one-sided.
    SELECT *, min(project) OVER renumbered <> max(other) OVER renumbered
              AND min(project) OVER reworded = max(other) OVER reworded AS is_numbered
    FROM sided
    WINDOW renumbered AS (PARTITION BY path, line, byte_column, regexp_replace(fact, '(?<=\w)\d+', '#', 'g')),
           reworded AS (PARTITION BY path, line, byte_column, fact)
)
SELECT CASE WHEN is_numbered THEN 'counter' ELSE 'differs' END,
       project, path, concat_ws(':', path, nullif(line, 0), nullif(byte_column, 0)), symbol, fact
FROM judged WHERE project = other
ORDER BY path, line, byte_column, fact, project;
