/* Builds a segment's dictionaries. Ranges of names can be built side by side, and joined in order. */
#pragma once

#include "common/dictionary.h"
#include "indexer/store/run.h"

typedef struct NameList NameList;

NameList *name_list_new(void);
void name_list_free(NameList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameList, name_list_free)

/* In order of name, then id. `mentions` are all of the symbol's, in order of document. */
void name_list_add(NameList *list, const char *name, const PostedSymbol *posted, uint32_t uses,
                   const Mention *const *mentions, size_t count);
void name_list_append(NameList *list, const NameList *later);

/* Closes the list. The view lasts as long as the list does, and has no `storage`. */
Dictionary name_list_finish(NameList *list);
GBytes *dictionary_encode(const Dictionary *dictionary);
