/* The programs that make an index. What another build of them made is not reused. */
#pragma once

#include "indexer/fresh/disk.h"

/* Of those that turn texts and facts into documents: this one and Ctags. */
Digest tools_writer(void);

/* Of the worker, libclang, and all but its command that decides a parse. */
bool tools_parser(Digest *parser, Disk *disk, const Scope *scope, bool shares_headers, GError **error);

/* Where the parser is, and the part of the environment that it heeds. It is quick to find, and while it and the files
 * that tools_parser() looked at stay the same, so does that digest. */
char *tools_whereabouts(void);
