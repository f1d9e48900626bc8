/* What git holds of a file, judged as the indexer would judge it. */
#pragma once

#include "api/history/git.h"
#include "api/read/shelf.h"

typedef enum { BLOB_TEXT, BLOB_BINARY, BLOB_TOO_LARGE, BLOB_SECRET, BLOB_LACKING } BlobType;

typedef struct {
    BlobType type;
    /* Only for BLOB_TEXT and BLOB_SECRET. */
    Span bytes;
    Source source; /* in UTF-8 */
} Blob;

/* `path` is the name that it had. It lives in the arena. */
const Blob *blob_read(Git *git, Arena *arena, const char *id, const char *path, GError **error);

typedef struct {
    const char *id;   /* valid until the next read */
    const char *path; /* likewise; as commands take it */
} ListedFile;

/* The next regular file of a GIT_LIST. False at the end. */
bool listing_next(Job *job, ListedFile *file);
