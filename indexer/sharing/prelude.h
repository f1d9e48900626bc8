/* The macros that a unit's shared headers must be built with: those of its -D options and leading #defines that the
 * headers read. Units can share a layer only if their preludes are equal. */
#pragma once

#include "indexer/sharing/file_set.h"
#include "indexer/sharing/group.h"
#include "indexer/sharing/trace.h"

/* Knows which surveyed files read a macro. */
typedef struct Readers Readers;

Readers *readers_new(const Trace *survey, const Group *group);
void readers_free(Readers *readers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readers, readers_free)

/* How many of the leading includes come before a #define among them that some header reads. */
guint prelude_usable_includes(const Lead *lead, Readers *readers);

typedef struct {
    const Lead *lead;
    GPtrArray *options; /* borrowed from the lead */
    char *source;       /* #define lines */
    char *key;
} Prelude;

/* Returns the arguments with which the unit is parsed on a layer. */
GStrv prelude_init(Prelude *prelude, const Lead *lead, const FileSet *closure, Readers *readers);
/* Ends it with the header of that line, by that directive. */
void prelude_add_header(Prelude *prelude, const char *directive, const char *include_line);
void prelude_release(Prelude *prelude);

GStrv prelude_layer_arguments(const Prelude *prelude, bool is_root);
