/*
 * What a run finds at the paths that its result depends on, inside the tree or not. Each is looked at once, and a file
 * is read only if its stamp has changed since the last run. For one thread.
 *
 * A name here holds in any checkout: it is relative to the root, or starts with @build/, or else is absolute.
 */
#pragma once

#include "common/scope.h"
#include "indexer/tree/stamp.h"

typedef struct {
    LookKind kind;
    const char *name;
    Stamp stamp;
    bool is_settled; /* the stamp vouches for the text */
    Digest text;     /* of a file that was read */
    Digest state;    /* all that a parse could learn from the look; not kept from run to run */
} Sighting;

typedef struct Disk Disk;

/* `earlier` holds an earlier run's Sightings, or is NULL. It and the scope must outlive the Disk. */
Disk *disk_new(const Scope *scope, const GArray *earlier);
void disk_free(Disk *disk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Disk, disk_free)

const Sighting *disk_look(Disk *disk, LookKind kind, const char *name);
/* The same by an absolute path. */
const Sighting *disk_look_at_path(Disk *disk, LookKind kind, const char *path);

/* Notes that the result depends on something that was not seen, or that changed meanwhile. */
void disk_doubt(Disk *disk);
bool disk_is_doubted(const Disk *disk);
/* Of Sighting: all so far. The names are the Disk's. */
GArray *disk_sightings(const Disk *disk);

/* Whether a look would surely give the same answer now. */
bool sighting_holds(const Sighting *sighting, const Scope *scope);
/* Its absolute path. */
char *sighting_path(const Sighting *sighting, const Scope *scope);
/* By kind and name, for pointers to Sightings. */
int sighting_compare(const void *left, const void *right);
