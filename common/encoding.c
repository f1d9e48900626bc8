#include "common/encoding.h"

#include <zstd.h>

#define COMPRESSION_LEVEL 1

static void free_compressor(void *context)
{
    ZSTD_freeCCtx(context);
}

static void free_decompressor(void *context)
{
    ZSTD_freeDCtx(context);
}

GBytes *compress_frame(const void *data, size_t size)
{
    static GPrivate compressor = G_PRIVATE_INIT(free_compressor);
    if (!g_private_get(&compressor))
        g_private_set(&compressor, ZSTD_createCCtx());

    size_t bound = ZSTD_compressBound(size);
    void *frame = g_malloc(bound);
    size_t frame_size = ZSTD_compressCCtx(g_private_get(&compressor), frame, bound, data, size, COMPRESSION_LEVEL);
    if (ZSTD_isError(frame_size)) /* with room for the worst case, only for want of memory */
        g_error("cannot compress: %s", ZSTD_getErrorName(frame_size));
    return g_bytes_new_take(frame, frame_size);
}

GBytes *decompress_frame(const void *frame, size_t size, GError **error)
{
    static GPrivate decompressor = G_PRIVATE_INIT(free_decompressor);
    if (!g_private_get(&decompressor))
        g_private_set(&decompressor, ZSTD_createDCtx());

    unsigned long long full_size = ZSTD_getFrameContentSize(frame, size);
    g_autofree void *data = full_size < UINT32_MAX ? g_try_malloc(MAX(full_size, 1)) : NULL;
    if (!data || ZSTD_decompressDCtx(g_private_get(&decompressor), data, full_size, frame, size) != full_size) {
        raise_damaged(error);
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&data), full_size);
}

bool raise_damaged(GError **error)
{
    return raise_error(error, ERROR_FAILED, "the stored index is damaged; drop the project and index it again");
}

bool raise_gone(GError **error)
{
    return raise_error(error, ERROR_GONE, "that snapshot has expired; ask again from the first page");
}
