/* One request at work: what it asks, the snapshots that answer it, and the thread's means to read them. */
#pragma once

#include "api/request.h"
#include "api/support/cache.h"
#include "common/manifest.h"
#include "common/pathspec.h"

/* What a thread keeps from one request to the next. */
typedef struct {
    Database *database;
    Cache *cache;
    Arena *arena;      /* for the request */
    Arena *scratch;    /* for a step of it: whoever makes a mark rewinds to it */
    bool has_schema;   /* as last seen */
    const char *grant; /* the name of the grant that admitted this request, or NULL */
} Worker;

typedef struct {
    int32_t project;
    int64_t id;
    const char *name, *version;
    const Manifest *manifest; /* see snapshot_open */
} Snapshot;

typedef struct {
    const Snapshot *snapshot;
    uint32_t document;
} File;

typedef struct {
    const Request *request;
    Worker *worker; /* for opening a second query */
    Database *database;
    Cache *cache;
    Arena *arena, *scratch;

    /* Those asked for, in order of name; then the caller's other projects, in which only definitions are sought. */
    Snapshot *snapshots;
    uint32_t snapshot_count, visible_count;

    Pathspec *paths, *excludes; /* NULL if not given */
    File only;                  /* its snapshot is NULL if not given */
} Query;

/* Turns the request's caller, projects and version into snapshots. Every answer starts here, so this is the one place
 * that decides who sees what. */
Query *query_open(Worker *worker, const Request *request, GError **error);

/* Only whether the caller may ask at all: ERROR_UNAUTHORIZED or ERROR_FORBIDDEN if not. */
bool query_admit(Worker *worker, const struct Caller *caller, GError **error);

/* The same query over every project that the caller may see. */
const Query *query_widen(const Query *query, GError **error);

/* Gives it its manifest. */
bool snapshot_open(const Query *query, Snapshot *snapshot, GError **error);
/* Of a project that the query sees. */
const Snapshot *query_snapshot(const Query *query, int32_t project);
/* The value of `snapshot` that holds a later request to these snapshots. */
const char *query_snapshot_token(const Query *query);

/* A hash of the caller and of every snapshot that could bear on the answer. */
uint64_t query_fingerprint(const Query *query);

/* Whether `path` and `exclude` let it through. */
bool query_admits_path(const Query *query, const char *path);

/* ERROR_NOT_FOUND if no project has it, ERROR_INVALID if several do. */
bool query_find_file(const Query *query, const char *path, File *file, GError **error);
/* The same for a directory. *prefix is its path and a slash, or empty for the root; *first is its first file. */
bool query_find_directory(const Query *query, const char *path, File *first, const char **prefix, GError **error);

static inline const char *file_path(File file)
{
    return manifest_path(file.snapshot->manifest, file.document);
}

static inline bool query_admits_file(const Query *query, File file)
{
    return (!query->paths && !query->excludes) || query_admits_path(query, file_path(file));
}

static inline const Document *file_document(File file)
{
    return &file.snapshot->manifest->documents[file.document];
}

/* Of anything that starts with a File: in order of project, then of path. */
static inline int file_compare(const void *left, const void *right)
{
    const File *a = left, *b = right;
    if (a->snapshot != b->snapshot)
        return a->snapshot < b->snapshot ? -1 : 1;
    return (a->document > b->document) - (a->document < b->document);
}

/* For tables whose keys point to a File. */
guint file_hash(const void *file);
gboolean file_equal(const void *a, const void *b);
