/* The programs that make an index. What another build of them made is not reused. */
#pragma once

#include "indexer/fresh/disk.h"

typedef struct {
    Digest parser; /* the worker, libclang, and all but its command that decides a parse */
    Digest writer; /* what turns texts and facts into documents */
} Tools;

/* Where they are, and the part of the environment that they heed. It is quick to find, and while it and the files
 * that tools_identify() looked at stay the same, so do the Tools. */
char *tools_whereabouts(void);

bool tools_identify(Tools *tools, Disk *disk, const Scope *scope, bool shares_headers, GError **error);
