-- The data model. docs/storage.md explains it.
--
--   project    A name, and the options that hold for all its versions.
--   version    A name for a snapshot.
--   snapshot   What one run published: a set of documents in path order, the segments that index them, and its units.
--   document   A path, a text, and the merge of all contributions to that file.
--   text       A file's bytes, in compressed line-aligned chunks.
--   unit       One parse: its command, the paths that it looked at, its diagnostics and its contributions.
--   contribution   What some unit learned about one file.
--   segment    An inverted index over some documents: sorted terms in compressed blocks, and dictionaries of names.
--   memo       What a version's latest run saw on disk, so that the next can tell what has changed.
--   shard      Units that wait for the other shards of their version.
--
-- What readers cache never changes. Texts, documents, units and contributions are keyed
-- by a digest of their content (as a uuid), so versions share them; snapshots and segments have random ids. No key
-- therefore ever comes to mean something else, and readers may cache by key. Every key leads with the project. Paths
-- are bytea, since a file name need not be text. What no snapshot reaches is deleted.

-- An administrator may have made it, for a role that can make none.
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'refdex') THEN
        CREATE SCHEMA refdex;
    END IF;
END $$;

CREATE TABLE refdex.format (version integer NOT NULL);
INSERT INTO refdex.format VALUES (1);

CREATE TABLE refdex.projects (
    id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name     text COLLATE "C" NOT NULL UNIQUE,
    excludes bytea[] NOT NULL,
    encoding text
);

CREATE TABLE refdex.snapshots (
    project     integer NOT NULL,
    id          bigint NOT NULL,
    version     text COLLATE "C" NOT NULL,
    root        bytea NOT NULL,
    compdb      bytea,            -- what --compdb named, relative to the root if it lies there
    excludes    bytea[] NOT NULL, -- the project's at the time,
    encoding    text,             --   likewise
    commit      text,
    repositories bytea[] NOT NULL, -- the git work trees that hold it: empty for the root's, or a path and a slash;
    commits     text[] NOT NULL,  --   and what each had checked out
    indexed     timestamptz NOT NULL,
    retired     timestamptz,      -- when its version moved on; it stays for ten minutes more, unless `excludes` lags
    clean       integer NOT NULL, -- files: parsed without errors,
    with_errors integer NOT NULL, --   parsed with errors,
    spelled     integer NOT NULL, --   not parsed,
    skipped     integer NOT NULL, --   and listed without their text
    inferred    integer NOT NULL, -- of those parsed, the ones with no real command
    bytes       bigint NOT NULL,  -- of its texts
    segments    bigint[] NOT NULL,
    units       uuid[] NOT NULL,
    documents   uuid[] NOT NULL,
    manifest    bytea NOT NULL,   -- common/manifest.c
    PRIMARY KEY (project, id)
);

CREATE TABLE refdex.versions (
    project    integer NOT NULL REFERENCES refdex.projects,
    name       text COLLATE "C" NOT NULL,
    snapshot   bigint NOT NULL,
    is_default boolean NOT NULL, -- indexed with --default
    created    timestamptz NOT NULL,
    PRIMARY KEY (project, name),
    FOREIGN KEY (project, snapshot) REFERENCES refdex.snapshots
);

CREATE TABLE refdex.documents (
    project   integer NOT NULL,
    key       uuid NOT NULL,
    path      bytea NOT NULL,
    text      uuid,           -- null if the file is listed without its text
    functions bytea NOT NULL, -- the part of the facts that a page of results needs
    facts     bytea NOT NULL, -- common/packing.h
    PRIMARY KEY (project, key)
) WITH (toast_tuple_target = 4080);

CREATE TABLE refdex.chunks (
    project integer NOT NULL,
    text    uuid NOT NULL,
    number  integer NOT NULL, -- from 0; -1 is a zstd frame of the file's own bytes, if the text was converted from them
    data    bytea NOT NULL,   -- common/text.c
    PRIMARY KEY (project, text, number)
) WITH (toast_tuple_target = 8160);

CREATE TABLE refdex.units (
    project       integer NOT NULL,
    key           uuid NOT NULL,
    command       uuid NOT NULL,    -- a digest of the parser and the command, relative to the root
    path          bytea,            -- null for shared headers and for a batch of headers
    base          uuid,             -- the shared headers that it was parsed on, whose inputs and facts count as its own
    is_shared     boolean NOT NULL,
    parsed        text NOT NULL,    -- built or inferred
    errors        integer NOT NULL, -- with its base's
    failure       text,             -- why it has no result
    state         uuid,             -- a digest of what its inputs held; null if that is not known
    contributions uuid[] NOT NULL,
    inputs        bytea NOT NULL,   -- indexer/fresh/inputs.c: the paths that it read, or sought in vain
    PRIMARY KEY (project, key)
);
CREATE INDEX units_by_command ON refdex.units (project, command);

CREATE TABLE refdex.diagnostics (
    project integer NOT NULL,
    unit    uuid NOT NULL,
    number  integer NOT NULL,
    path    bytea,            -- null if it has no place in the project
    line    integer NOT NULL,
    col     integer NOT NULL, -- in bytes
    message text NOT NULL,
    PRIMARY KEY (project, unit, number)
);

CREATE TABLE refdex.contributions (
    project  integer NOT NULL,
    key      uuid NOT NULL,
    document uuid,  -- one that has just these facts,
    facts    bytea, --   or else the facts: common/packing.h
    PRIMARY KEY (project, key)
);

CREATE TABLE refdex.segments (
    project   integer NOT NULL,
    id        bigint NOT NULL,
    documents uuid[] NOT NULL, -- in path order; postings number them from 0
    PRIMARY KEY (project, id)
);

CREATE TABLE refdex.blocks (
    project    integer NOT NULL,
    segment    bigint NOT NULL,
    first_term bytea NOT NULL,
    data       bytea NOT NULL, -- common/terms.c
    PRIMARY KEY (project, segment, first_term)
); -- whole rows of this size would leave a third of each page empty; TOAST's pieces fill it

CREATE TABLE refdex.dictionaries (
    project integer NOT NULL,
    segment bigint NOT NULL,
    class   integer NOT NULL,
    data    bytea NOT NULL, -- common/dictionary.h, compressed with zstd
    PRIMARY KEY (project, segment, class)
);

CREATE TABLE refdex.memos (
    project integer NOT NULL,
    version text COLLATE "C" NOT NULL,
    basis   uuid NOT NULL,      -- a digest of the programs and options that made it; no others read it
    sketch  integer[] NOT NULL, -- a sample of its files, to find the version that a new one is most like
    data    bytea NOT NULL,     -- indexer/fresh/memo.c
    PRIMARY KEY (project, version),
    FOREIGN KEY (project, version) REFERENCES refdex.versions ON DELETE CASCADE
);

CREATE TABLE refdex.shards (
    project integer NOT NULL,
    version text COLLATE "C" NOT NULL,
    round   bigint NOT NULL, -- a hash of the number of shards, and of the commit or sources
    number  integer NOT NULL, -- from 1
    total   integer NOT NULL,
    stored  timestamptz NOT NULL,
    units   uuid[] NOT NULL,
    PRIMARY KEY (project, version, round, number)
);

-- What a bearer token, or a user whom a proxy names, may see. A revoked row stays, so that the server stays closed.
CREATE TABLE refdex.grants (
    key      bytea PRIMARY KEY, -- common/grants.h
    kind     text NOT NULL,     -- token or user
    name     text COLLATE "C" NOT NULL,
    projects text[],            -- names; null for all
    created  timestamptz NOT NULL,
    revoked  timestamptz
);
CREATE UNIQUE INDEX grants_in_force ON refdex.grants (kind, name) WHERE revoked IS NULL;

-- These arrive compressed, or are digests.
ALTER TABLE refdex.snapshots ALTER manifest SET STORAGE EXTERNAL, ALTER documents SET STORAGE EXTERNAL,
    ALTER units SET STORAGE EXTERNAL;
ALTER TABLE refdex.documents ALTER functions SET STORAGE EXTERNAL;
ALTER TABLE refdex.chunks ALTER data SET STORAGE EXTERNAL;
ALTER TABLE refdex.units ALTER inputs SET STORAGE EXTERNAL, ALTER contributions SET STORAGE EXTERNAL;
ALTER TABLE refdex.contributions ALTER facts SET STORAGE EXTERNAL;
ALTER TABLE refdex.segments ALTER documents SET STORAGE EXTERNAL;
ALTER TABLE refdex.memos ALTER data SET STORAGE EXTERNAL;
ALTER TABLE refdex.blocks ALTER data SET STORAGE EXTERNAL;
ALTER TABLE refdex.dictionaries ALTER data SET STORAGE EXTERNAL;

-- A server that was built without lz4 uses its slower default.
DO $$ BEGIN
    ALTER TABLE refdex.documents ALTER facts SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
END $$;

-- Each version with its snapshot. Within a project, the one with the lowest `preference` answers by default.
CREATE VIEW refdex.published AS
SELECT p.id AS project, p.name AS project_name, v.name AS version, v.snapshot,
       row_number() OVER (PARTITION BY p.id, p.name ORDER BY v.is_default DESC, v.name <> 'current', v.created)
           AS preference
FROM refdex.projects p JOIN refdex.versions v ON v.project = p.id;

-- Those with preference 1. Every request reads this, so it goes by an index, however many versions there are.
CREATE INDEX versions_by_preference ON refdex.versions (project, is_default DESC, (name <> 'current'), created);
CREATE VIEW refdex.defaults AS
SELECT p.id AS project, p.name AS project_name, v.name AS version, v.snapshot
FROM refdex.projects p,
     LATERAL (SELECT name, snapshot FROM refdex.versions WHERE project = p.id
              ORDER BY is_default DESC, name <> 'current', created LIMIT 1) v;

-- The units of each snapshot, without the shared headers that they stand on. Here and below, LIMIT 1 makes a join go
-- by key even while the planner has no statistics on what a run has just loaded.
CREATE VIEW refdex.snapshot_units AS
SELECT s.project, s.id AS snapshot, u.key AS unit, u.path, u.parsed, u.errors, u.failure
FROM refdex.snapshots s CROSS JOIN unnest(s.units) AS listed (key)
CROSS JOIN LATERAL (SELECT * FROM refdex.units WHERE project = s.project AND key = listed.key LIMIT 1) u
WHERE NOT u.is_shared;

-- A unit's diagnostics after those of its bases: order them by `depth DESC, number`.
CREATE FUNCTION refdex.unit_diagnostics(project integer, unit uuid)
RETURNS TABLE (depth integer, number integer, path bytea, line integer, col integer, message text)
LANGUAGE sql STABLE AS $$
    WITH RECURSIVE chain (key, depth) AS (
        SELECT $2, 0
        UNION ALL
        SELECT u.base, c.depth + 1 FROM chain c JOIN refdex.units u ON u.project = $1 AND u.key = c.key
        WHERE u.base IS NOT NULL)
    SELECT c.depth, d.number, d.path, d.line, d.col, d.message
    FROM chain c JOIN refdex.diagnostics d ON d.project = $1 AND d.unit = c.key
$$;

-- The rest is for people at psql: it unpacks the records of common/packing.c, with the numbers of common/kinds.h.

-- A number whose bytes lie `step` apart.
CREATE FUNCTION refdex.u16(data bytea, at integer, step integer) RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN get_byte(data, at) | (get_byte(data, at + step) << 8);

CREATE FUNCTION refdex.u32(data bytea, at integer, step integer) RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN refdex.u16(data, at, step) | (refdex.u16(data, at + 2 * step, step) << 16);

CREATE FUNCTION refdex.id_at(data bytea, at integer, step integer) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN nullif(lpad(to_hex(refdex.u32(data, at + 4 * step, step)), 8, '0')
              || lpad(to_hex(refdex.u32(data, at, step)), 8, '0'), '0000000000000000');

-- Bytes as text, escaped if they are not UTF-8.
CREATE FUNCTION refdex.readable(data bytea) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN convert_from(data, 'UTF8');
EXCEPTION WHEN character_not_in_repertoire THEN
    RETURN encode(data, 'escape');
END $$;

CREATE FUNCTION refdex.string_at(data bytea, at integer) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
    span integer := 128;
    stop integer;
BEGIN
    LOOP
        stop := position('\x00'::bytea IN substr(data, at + 1, span));
        EXIT WHEN stop > 0 OR span > length(data);
        span := span * 8;
    END LOOP;
    RETURN convert_from(substr(data, at + 1, stop - 1), 'UTF8');
END $$;

CREATE FUNCTION refdex.kind_name(kind integer) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ('{namespace,class,struct,union,enum,enumerator,typedef,concept,function,method,constructor,destructor,field,
          variable,local,argument,template_parameter,macro,label}'::text[])[kind];

CREATE FUNCTION refdex.role_names(roles integer) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(SELECT name
             FROM unnest('{definition,declaration,reference,read,write,call,address,base,implicit,virtual,
                           indirect}'::text[]) WITH ORDINALITY AS role (name, bit)
             WHERE roles & (1 << (bit::integer - 1)) <> 0 ORDER BY bit);

-- The symbols that some facts mention, apart from included files. `|| ''` decompresses the facts once, not per byte.
CREATE FUNCTION refdex.facts_symbols(facts bytea)
RETURNS TABLE (number integer, id text, parent text, name text, qualified_name text, kind text, signature text)
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
    data bytea := facts || ''::bytea;
    symbols integer := refdex.u32(data, 4, 1);
    string integer := length(data) - refdex.u32(data, 28, 1);
    step integer;
    field integer;
    texts text[];
BEGIN
    FOR i IN 0 .. symbols - 1 LOOP
        texts := '{}';
        FOREACH field IN ARRAY '{20,16,24,28}'::integer[] LOOP
            step := refdex.u32(data, 32 + field * symbols + i, symbols);
            string := string + greatest(step - 1, 0);
            texts := texts || CASE WHEN step > 0 AND field <> 28 THEN refdex.string_at(data, string) END;
        END LOOP;
        number := i;
        id := refdex.id_at(data, 32 + i, symbols);
        parent := refdex.id_at(data, 32 + 8 * symbols + 8 * i, 1);
        qualified_name := coalesce(texts[1], '');
        name := coalesce(texts[2], '');
        signature := texts[3];
        kind := refdex.kind_name(refdex.u16(data, 32 + 44 * symbols + i, symbols));
        IF kind IS NOT NULL THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION refdex.facts_occurrences(facts bytea)
RETURNS TABLE (line integer, byte_column integer, symbol text, name text, qualified_name text, kind text,
               roles text[], function text)
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
    data bytea := facts || ''::bytea;
    occurrences integer := refdex.u32(data, 8, 1);
    functions integer := refdex.u32(data, 12, 1);
    start integer := 32 + 48 * refdex.u32(data, 4, 1);
BEGIN
    RETURN QUERY
    WITH mentioned AS MATERIALIZED (SELECT * FROM refdex.facts_symbols(data)),
    placed AS (SELECT at, sum(refdex.u32(data, at, occurrences)) OVER (ORDER BY at)::integer AS line_number,
                      refdex.u32(data, at + 12 * occurrences, occurrences) AS function_number
               FROM generate_series(start, start + occurrences - 1) AS at)
    SELECT line_number, refdex.u32(data, at + 4 * occurrences, occurrences), s.id, s.name, s.qualified_name, s.kind,
           refdex.role_names(refdex.u16(data, at + 18 * occurrences, occurrences)), f.qualified_name
    FROM placed
    JOIN mentioned s ON s.number = refdex.u32(data, at + 8 * occurrences, occurrences)
    LEFT JOIN mentioned f ON f.number = CASE WHEN function_number > 0 THEN
        refdex.u32(data, start + 20 * occurrences + 24 * functions + function_number - 1, functions) END;
END $$;

-- `facts` is null for a file that no parse read: it has none, or has them in a zstd frame.
CREATE VIEW refdex.files AS
SELECT p.name AS project, v.name AS version, refdex.readable(d.path) AS path,
       CASE WHEN substr(d.facts, 1, 1) NOT IN ('', '\x28') THEN d.facts END AS facts
FROM refdex.projects p
JOIN refdex.versions v ON v.project = p.id
JOIN refdex.snapshots s ON s.project = p.id AND s.id = v.snapshot
CROSS JOIN unnest(s.documents) AS listed (key)
CROSS JOIN LATERAL (SELECT * FROM refdex.documents WHERE project = p.id AND key = listed.key LIMIT 1) d;

CREATE VIEW refdex.symbols AS
SELECT f.project, f.version, s.id, s.name, s.qualified_name, s.kind, max(s.signature) AS signature,
       max(s.parent) AS parent
FROM refdex.files f CROSS JOIN refdex.facts_symbols(f.facts) s
GROUP BY f.project, f.version, s.id, s.name, s.qualified_name, s.kind;

-- What the compiler resolved. Hits by spelling are in the postings alone.
CREATE VIEW refdex.occurrences AS
SELECT f.project, f.version, f.path, o.*
FROM refdex.files f CROSS JOIN refdex.facts_occurrences(f.facts) o;
