/* Turns a file's bytes into the text that is parsed, stored and shown. */
#pragma once

#include "common/hash.h"

#include <glib.h>
#include <stdbool.h>

bool encoding_is_known(const char *encoding);

/* A byte order mark decides, or else `encoding`, which is known or NULL. Returns the UTF-8 and changes *size, or
 * returns NULL if the bytes are the text already. A byte that does not convert is U+FFFD, and sets *is_damaged. */
char *decode_text(const char *bytes, size_t *size, const char *encoding, bool *is_damaged);

/* The text of a file, or NULL if it cannot be read. If it was converted, *original gets its bytes; that may be NULL. */
char *read_text(const char *path, const char *encoding, size_t *size, GBytes **original);

/* The key of a text. A converted one is stored with its `original`, so that counts too. */
Digest digest_of_text(const char *text, size_t size, GBytes *original);
