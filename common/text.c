/* A stored chunk is one LZ4 block. Its size before compression comes from the manifest. */
#include "common/text.h"

#include <lz4.h>

/* Small enough to unpack one for each line on a page, and for most to fit a database page once compressed. */
#define CHUNK_BYTES (16u << 10)

void text_split(const Lines *lines, GArray *chunks)
{
    if (lines->starts[lines->count] == 0)
        return;
    Chunk chunk = {.first_line = 1};
    g_array_append_val(chunks, chunk);
    for (uint32_t i = 1; i < lines->count; i++) {
        if (lines->starts[i + 1] - chunk.offset > CHUNK_BYTES) {
            chunk = (Chunk){i + 1, .offset = lines->starts[i]};
            g_array_append_val(chunks, chunk);
        }
    }
}

void chunk_compress(const char *text, size_t size, GByteArray *stored)
{
    g_byte_array_set_size(stored, LZ4_compressBound(size));
    g_byte_array_set_size(stored, LZ4_compress_default(text, (char *)stored->data, size, stored->len));
}

bool chunk_decompress(const void *stored, size_t stored_size, char *text, size_t size)
{
    return LZ4_decompress_safe(stored, text, stored_size, size) == (int)size;
}
