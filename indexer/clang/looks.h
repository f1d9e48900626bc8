/*
 * Logs each path that clang asks for, found or not. That is exactly what a parse depends on: a header that was not
 * there, or would now shadow another, `__has_include`, the system's headers. libclang has no way to tell, so the
 * worker stands in for the C library's functions. The log is a file, so it outlives a crash.
 */
#pragma once

#include "indexer/tree/stamp.h"

/* Logging is on between these. `directory` is the current one. */
void looks_begin(const char *directory);
void looks_end(void);

/* For a file that clang may get from memory. The path is absolute. */
void looks_note_read(const char *path);
