/* Reads one file of the project, and judges whether its bytes may be stored. */
#pragma once

#include "common/manifest.h"
#include "common/scope.h"
#include "indexer/tree/stamp.h"

typedef enum {
    FILE_LISTED,
    FILE_SECRET,   /* it holds a private key */
    FILE_VANISHED, /* or is no longer a regular file */
} FileStatus;

typedef struct {
    FileStatus status;
    Content content;
    uint64_t size; /* of the text, if there is one */
    int64_t modified;
    Stamp stamp; /* STAMP_UNKNOWN unless it vouches for the text */
    /* Only for a listed file with CONTENT_TEXT. */
    char *text;
    GBytes *original; /* the file's bytes, if they were converted */
    bool is_damaged;  /* some of them would not convert */
    Digest digest;
    Lines lines;
} ProjectFile;

/* A stray NUL does not make binary a file that a unit parsed, or that has the name of C or C++. */
void project_file_read(ProjectFile *file, const Scope *scope, const char *path, bool is_parsed);
/* Whether all of it is text in its encoding. */
bool project_file_is_valid(const ProjectFile *file);
void project_file_release(ProjectFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProjectFile, project_file_release)
