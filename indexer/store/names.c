#include "indexer/store/names.h"

#include "common/encoding.h"

struct NameList {
    GArray *symbols, *names, *documents;
    GByteArray *text;
};

NameList *name_list_new(void)
{
    NameList *list = g_new(NameList, 1);
    list->symbols = g_array_new(false, false, sizeof(DictionarySymbol));
    list->names = g_array_new(false, false, sizeof(DictionaryName));
    list->documents = g_array_new(false, false, sizeof(uint32_t));
    list->text = g_byte_array_new();
    return list;
}

void name_list_free(NameList *list)
{
    if (!list)
        return;
    g_array_unref(list->symbols);
    g_array_unref(list->names);
    g_array_unref(list->documents);
    g_byte_array_unref(list->text);
    g_free(list);
}

static void start_name(NameList *list)
{
    DictionaryName name = {list->text->len, list->symbols->len};
    g_array_append_val(list->names, name);
}

static bool ends_with_name(const NameList *list, const char *name)
{
    return list->names->len > 0 &&
           g_str_equal(list->text->data + g_array_index(list->names, DictionaryName, list->names->len - 1).text, name);
}

/* Adds the documents whose roles, of those in `mask`, are `wanted`. Returns how many. */
static uint32_t add_documents(NameList *list, const Mention *const *mentions, size_t count, int mask, int wanted)
{
    guint before = list->documents->len;
    for (size_t i = 0; i < count; i++)
        if ((mentions[i]->roles & mask) == wanted)
            g_array_append_val(list->documents, mentions[i]->document);
    return list->documents->len - before;
}

void name_list_add(NameList *list, const char *name, const PostedSymbol *posted, uint32_t uses,
                   const Mention *const *mentions, size_t count)
{
    if (!ends_with_name(list, name)) {
        start_name(list);
        append_string(list->text, name);
    }
    DictionarySymbol symbol = {.id = posted->id,
                               .uses = uses,
                               .first_document = list->documents->len,
                               .kind = posted->kind,
                               .flags = posted->flags};
    symbol.definitions = add_documents(list, mentions, count, ROLE_DEFINITION, ROLE_DEFINITION);
    uint32_t declarations = add_documents(list, mentions, count, ROLE_DEFINITION | ROLE_DECLARATION, ROLE_DECLARATION);
    symbol.is_declared = symbol.definitions + declarations > 0;
    if (!symbol.is_declared)
        add_documents(list, mentions, count, 0, 0);
    size_t user = 0;
    while (user < count && !(mentions[user]->roles & ROLE_REFERENCE))
        user++;
    symbol.has_user = symbol.is_declared && user < count;
    if (symbol.has_user)
        g_array_append_val(list->documents, mentions[user]->document);
    g_array_append_val(list->symbols, symbol);
}

void name_list_append(NameList *list, const NameList *later)
{
    for (guint i = 0; i < later->names->len; i++) {
        DictionaryName name = g_array_index(later->names, DictionaryName, i);
        name.text += list->text->len;
        name.first_symbol += list->symbols->len;
        g_array_append_val(list->names, name);
    }
    for (guint i = 0; i < later->symbols->len; i++) {
        DictionarySymbol symbol = g_array_index(later->symbols, DictionarySymbol, i);
        symbol.first_document += list->documents->len;
        g_array_append_val(list->symbols, symbol);
    }
    g_array_append_vals(list->documents, later->documents->data, later->documents->len);
    append_bytes(list->text, later->text->data, later->text->len);
}

Dictionary name_list_finish(NameList *list)
{
    DictionaryHeader count = {list->names->len, list->symbols->len, list->documents->len, list->text->len};
    start_name(list);
    DictionarySymbol last = {.first_document = count.documents};
    g_array_append_val(list->symbols, last);
    return (Dictionary){.count = count,
                        .symbols = (DictionarySymbol *)list->symbols->data,
                        .names = (DictionaryName *)list->names->data,
                        .documents = (uint32_t *)list->documents->data,
                        .text = (char *)list->text->data};
}

GBytes *dictionary_encode(const Dictionary *dictionary)
{
    const DictionaryHeader *count = &dictionary->count;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    append_bytes(bytes, count, sizeof *count);
    append_bytes(bytes, dictionary->symbols, (count->symbols + 1) * sizeof(DictionarySymbol));
    append_bytes(bytes, dictionary->names, (count->names + 1) * sizeof(DictionaryName));
    append_bytes(bytes, dictionary->documents, count->documents * sizeof(uint32_t));
    append_bytes(bytes, dictionary->text, count->text_bytes);
    return compress_frame(bytes->data, bytes->len);
}
