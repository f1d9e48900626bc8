/* Joins what the runs have for one name into its entry in the segment. */
#pragma once

#include "indexer/store/names.h"

/* Holds the working memory, to be used for one name after another. */
typedef struct EntryBuilder EntryBuilder;

EntryBuilder *entry_builder_new(void);
void entry_builder_free(EntryBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EntryBuilder, entry_builder_free)

/* `parts` are of one name, in order of run. Adds its symbols to the list for their class. The entry is valid until
 * the next call. */
const GByteArray *entry_build(EntryBuilder *builder, const RunEntry *parts, size_t count,
                              NameList *const lists[DICTIONARY_CLASSES]);
