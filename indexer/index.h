/* One indexing run: a tree in, a published snapshot out. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* NULL, 0 and false mean "not given". */
typedef struct {
    char *directory;
    const char *state; /* the state directory, which is left out if it lies in the tree */
    char *project, *version;
    gboolean is_default;
    char *compdb, *encoding;
    GStrv excludes;
    int jobs;
    gboolean only_built;
    gboolean full;
    gboolean watch; /* for the command, which then calls watch_run() */
    gboolean no_sharing;
    int shard, shard_count; /* 1 <= shard <= shard_count */
    bool is_repeat;         /* the watch's own runs say nothing unless something has changed */
    int unit_seconds, unit_megabytes;
} IndexOptions;

typedef struct {
    char *project;
    char *sample_name;      /* a much-used name to try a query with; NULL if the snapshot has none */
    GPtrArray *directories; /* with `is_repeat`: those in which a change may matter */
} IndexOutcome;

void index_outcome_release(IndexOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IndexOutcome, index_outcome_release)

/* Prints its progress and summary. `database` is a libpq connection string; the schema is made if it is missing.
 * True once the snapshot is published; after false, what was published before is as it was. */
bool index_run(const IndexOptions *options, const char *database, GCancellable *cancellable, IndexOutcome *outcome,
               GError **error);
