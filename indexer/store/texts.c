#include "indexer/store/texts.h"

#include "common/encoding.h"
#include "indexer/tree/tree.h"

#include <stdatomic.h>

bool text_store(Store *store, const ProjectFile *file, GArray *chunks, GError **error)
{
    guint first = chunks->len;
    text_split(&file->lines, chunks);
    if (!store_claim(store, TABLE_CHUNKS, file->digest))
        return true;

    g_autoptr(GByteArray) rows = g_byte_array_sized_new(file->size / 2);
    g_autoptr(GByteArray) stored = g_byte_array_new();
    for (guint i = first; i < chunks->len; i++) {
        size_t start = g_array_index(chunks, Chunk, i).offset;
        size_t end = i + 1 < chunks->len ? g_array_index(chunks, Chunk, i + 1).offset : file->size;
        chunk_compress(file->text + start, end - start, stored);
        copy_add_row(rows, VALUES(value_int32(store_project(store)), value_digest(file->digest), value_int32(i - first),
                                  value_bytes(stored->data, stored->len)));
    }
    if (file->original) {
        g_autoptr(GBytes) frame =
            compress_frame(g_bytes_get_data(file->original, NULL), g_bytes_get_size(file->original));
        copy_add_row(rows, VALUES(value_int32(store_project(store)), value_digest(file->digest), value_int32(-1),
                                  value_blob(frame)));
    }
    return store_add_rows(store, TABLE_CHUNKS, rows, error);
}

struct TextLoader {
    Store *store;
    const Scope *scope;
    const GPtrArray *files;
    atomic_bool is_stopped;
    GThread *thread;
};

static void *load_texts(void *data)
{
    TextLoader *loader = data;
    for (guint i = 0; i < loader->files->len && !loader->is_stopped; i++) {
        const TreeFile *listed = loader->files->pdata[i];
        g_auto(ProjectFile) file;
        project_file_read(&file, loader->scope, listed->path, false);
        g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(Chunk));
        if (file.text && !text_store(loader->store, &file, chunks, NULL))
            break;
    }
    return NULL;
}

TextLoader *text_loader_start(Store *store, const Scope *scope, const GPtrArray *files)
{
    TextLoader *loader = g_new(TextLoader, 1);
    *loader = (TextLoader){.store = store, .scope = scope, .files = files};
    loader->thread = g_thread_new("texts", load_texts, loader);
    return loader;
}

void text_loader_stop(TextLoader *loader)
{
    loader->is_stopped = true;
    g_thread_join(loader->thread);
    g_free(loader);
}
