/* Facts as the database holds them: the same fields, arranged to compress well. No bytes at all are empty facts. */
#pragma once

#include "common/facts.h"

/* For PostgreSQL to compress, and for the views of schema.sql to read. */
GBytes *facts_pack(const Facts *facts);
/* The same in a zstd frame: smaller, but closed to SQL. */
GBytes *facts_compress(const Facts *facts);

/* Takes either, and gives what facts_open() takes. */
GBytes *facts_unpack(const void *data, size_t size, GError **error);
