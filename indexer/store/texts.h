/* Stores the bytes of files, once for each distinct text. */
#pragma once

#include "indexer/store/store.h"
#include "indexer/tree/file.h"

/* Appends the file's Chunks, and stores them unless the project has them. Safe to call from several threads. */
bool text_store(Store *store, const ProjectFile *file, GArray *chunks, GError **error);

/* Stores texts on a thread of its own, so that less is left to do once parsing ends. */
typedef struct TextLoader TextLoader;

/* `files` holds TreeFiles. A failure to store surfaces at the store's next use. */
TextLoader *text_loader_start(Store *store, const Scope *scope, const GPtrArray *files);
/* Stops after the file at hand. */
void text_loader_stop(TextLoader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextLoader, text_loader_stop)
