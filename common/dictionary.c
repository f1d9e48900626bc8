#include "common/dictionary.h"

#include "common/bisect.h"
#include "common/encoding.h"

G_STATIC_ASSERT(sizeof(DictionarySymbol) == 24 && sizeof(DictionaryName) == 8);

static bool is_sound(const Dictionary *dictionary)
{
    const DictionaryHeader *count = &dictionary->count;
    const DictionaryName *names = dictionary->names;
    const DictionarySymbol *symbols = dictionary->symbols;
    if (names[count->names].text != count->text_bytes || names[count->names].first_symbol != count->symbols ||
        symbols[count->symbols].first_document != count->documents ||
        (count->text_bytes > 0 && dictionary->text[count->text_bytes - 1] != '\0'))
        return false;
    for (uint32_t i = 0; i < count->names; i++)
        if (names[i].text >= names[i + 1].text || names[i].first_symbol > names[i + 1].first_symbol)
            return false;
    for (uint32_t i = 0; i < count->symbols; i++)
        if ((uint64_t)symbols[i].first_document + symbols[i].definitions + symbols[i].has_user >
                symbols[i + 1].first_document ||
            symbols[i].kind > KIND_FILE)
            return false;
    return true;
}

static bool decode(Dictionary *dictionary)
{
    Reader reader = reader_of(g_bytes_get_data(dictionary->storage, NULL), g_bytes_get_size(dictionary->storage));
    const DictionaryHeader *count = read_bytes(&reader, sizeof *count);
    if (!count)
        return false;
    dictionary->count = *count;
    dictionary->symbols = read_bytes(&reader, ((size_t)count->symbols + 1) * sizeof(DictionarySymbol));
    dictionary->names = read_bytes(&reader, ((size_t)count->names + 1) * sizeof(DictionaryName));
    dictionary->documents = read_bytes(&reader, count->documents * sizeof(uint32_t));
    dictionary->text = read_bytes(&reader, count->text_bytes);
    return !reader.is_overrun && is_sound(dictionary);
}

Dictionary *dictionary_decode(const void *frame, size_t size, GError **error)
{
    g_autoptr(Dictionary) dictionary = g_atomic_rc_box_new0(Dictionary);
    dictionary->storage = decompress_frame(frame, size, error);
    return dictionary->storage && (decode(dictionary) || raise_damaged(error)) ? g_steal_pointer(&dictionary) : NULL;
}

static const Statement load_dictionary = {"load_dictionary",
                                          "SELECT data FROM refdex.dictionaries WHERE project = $1::integer AND "
                                          "segment = $2::bigint AND class = $3::integer"};

Dictionary *dictionary_load(Database *database, int32_t project, int64_t segment, DictionaryClass class, GError **error)
{
    g_autoptr(Rows) rows = database_query(
        database, &load_dictionary, VALUES(value_int32(project), value_int64(segment), value_int32(class)), error);
    if (!rows || (rows_count(rows) == 0 && !raise_gone(error)))
        return NULL;
    return dictionary_decode(rows_string(rows, 0, 0), rows_size(rows, 0, 0), error);
}

static void dictionary_clear(void *dictionary)
{
    g_bytes_unref(((Dictionary *)dictionary)->storage);
}

void dictionary_unref(Dictionary *dictionary)
{
    g_atomic_rc_box_release_full(dictionary, dictionary_clear);
}

uint32_t dictionary_lower_bound(const Dictionary *dictionary, const char *text)
{
    return BISECT(i, dictionary->count.names, strcmp(dictionary_name(dictionary, i), text) < 0);
}
