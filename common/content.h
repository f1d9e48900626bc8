/* Judges whether a file's bytes may be shown. `is_source` is true for C and C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* As git does, only the start of a file says whether it is binary. */
#define PROBE_BYTES 8000

bool content_is_binary(const char *text, size_t size, const char *encoding, bool is_source);

/* In C and C++ a key in a string is taken for test data, which is no reason to lose the code around it. */
bool holds_private_key(const char *text, size_t size, bool is_source);
