#include "indexer/store/document.h"

#include "common/encoding.h"
#include "common/facts_builder.h"
#include "common/packing.h"
#include "common/regions.h"
#include "indexer/merge.h"
#include "indexer/store/texts.h"
#include "indexer/tags/tags.h"

static Language language_of(const char *path, const ProjectFile *file, uint32_t flags)
{
    SourceType type = source_type_of(path);
    if (flags & FACTS_WHOLE)
        return flags & FACTS_CXX ? LANGUAGE_CXX : LANGUAGE_C;
    if (type == SOURCE_CXX || (type == SOURCE_HEADER && !g_str_has_suffix(path, ".h")))
        return LANGUAGE_CXX;
    return type == SOURCE_OTHER ? language_of_file(path, file->text, file->text ? file->size : 0) : LANGUAGE_C;
}

static GBytes *compress_functions(const Facts *facts)
{
    g_autoptr(GBytes) kept = facts->count.functions > 0 ? facts_keep_functions(facts) : g_bytes_new(NULL, 0);
    Facts functions;
    facts_open(&functions, g_bytes_get_data(kept, NULL), g_bytes_get_size(kept));
    return facts_compress(&functions);
}

/* The key covers all that the document's postings come from, so a segment that has the key needs no others. */
static Digest key_of(const Document *document, const Receipt *receipt, Digest facts)
{
    g_autoptr(GByteArray) identity = g_byte_array_new();
    append_bytes(identity, (Digest[]){document->text, facts}, 2 * sizeof(Digest));
    append_bytes(identity, &receipt->guesses, sizeof receipt->guesses);
    APPEND_VARINTS(identity, document->parsed);
    append_string(identity, receipt->path);
    return digest_of(identity->data, identity->len);
}

static bool store_document(Store *store, const Document *document, const char *path, const Facts *facts, GError **error)
{
    if (!store_claim(store, TABLE_DOCUMENTS, document->key))
        return true;

    /* The views show what a parse resolved, so nothing else needs a form that SQL can read. */
    g_autoptr(GBytes) packed = facts->count.flags & FACTS_WHOLE ? facts_pack(facts) : facts_compress(facts);
    g_autoptr(GBytes) functions = compress_functions(facts);
    g_autoptr(GByteArray) row = g_byte_array_new();
    copy_add_row(row, VALUES(value_int32(store_project(store)), value_digest(document->key), value_string(path),
                             document->content == CONTENT_TEXT ? value_digest(document->text) : value_null(),
                             value_blob(functions), value_blob(packed)));
    return store_add_rows(store, TABLE_DOCUMENTS, row, error);
}

static bool open_facts(Facts *facts, GBytes *stored, const char *path, GError **error)
{
    return facts_open(facts, g_bytes_get_data(stored, NULL), g_bytes_get_size(stored)) ||
           raise_error(error, ERROR_FAILED, "the merged facts for %s are malformed", path);
}

/* Adds the file's tags to its facts. Even one that no parse read may have some, from the use of its macros. */
static bool add_tags(const Desk *desk, Receipt *receipt, const ProjectFile *file, Language language, GArray *spelled,
                     GBytes **stored, GError **error)
{
    g_autoptr(GBytes) tags = NULL;
    if (!tags_find(desk->ctags, desk->scope, receipt->path, file, language, spelled, &tags, error))
        return false;
    receipt->untagged_after = tags ? 0 : desk->tag_seconds;
    if (!tags || g_bytes_get_size(tags) == 0)
        return true;
    g_autoptr(GBytes) before = g_steal_pointer(stored);
    MergeInput inputs[] = {{.parsed = PARSED_SPELLED}, {.parsed = PARSED_SPELLED}};
    if (g_bytes_get_size(before) == 0)
        *stored = g_steal_pointer(&tags);
    else if (open_facts(&inputs[0].facts, before, receipt->path, error) &&
             open_facts(&inputs[1].facts, tags, receipt->path, error))
        *stored = merge_contributions(inputs, G_N_ELEMENTS(inputs));
    return *stored != NULL;
}

uint64_t document_guesses(const HeaderFinder *headers, const char *path, const char *includes)
{
    uint64_t guesses = 0;
    for (const char *end; (end = strchr(includes, '\n')); includes = end + 1) {
        SpelledInclude include = {.length = end - includes};
        g_autofree char *included = include.length > 2 ? header_finder_guess(headers, path, includes, include) : NULL;
        guesses = included ? hash_string(guesses, included) : guesses;
    }
    return guesses;
}

static void note_includes(const Desk *desk, const ProjectFile *file, const GArray *includes, Receipt *receipt)
{
    g_autoptr(GString) operands = g_string_new(NULL);
    for (guint i = 0; i < includes->len; i++) {
        SpelledInclude include = g_array_index(includes, SpelledInclude, i);
        g_string_append_printf(operands, "%.*s\n", include.length, file->text + include.offset);
    }
    receipt->includes = g_string_chunk_insert(desk->text, operands->str);
    receipt->guesses = document_guesses(desk->headers, receipt->path, receipt->includes);
}

static void index_includes(const Desk *desk, const char *path, const ProjectFile *file, const GArray *includes)
{
    for (guint i = 0; i < includes->len; i++) {
        SpelledInclude include = g_array_index(includes, SpelledInclude, i);
        g_autofree char *included = header_finder_guess(desk->headers, path, file->text, include);
        g_autofree char *term = g_strconcat(SPELLED_INCLUDE_PREFIX, included, NULL);
        run_add_include(desk->run, term, include.at, include.length);
    }
}

bool document_write(const Desk *desk, const ProjectFile *file, Document *document, Receipt *receipt, GError **error)
{
    const char *path = receipt->path;
    guint first_chunk = desk->chunks->len;
    MergedFile merged = {.parsed = PARSED_SPELLED};
    if (file->text && !(text_store(desk->store, file, desk->chunks, error) &&
                        ledger_merge(desk->ledger, path, file->digest, &merged, error)))
        return false;
    g_autoptr(GBytes) stored = merged.facts ? merged.facts : g_bytes_new(NULL, 0);
    Facts facts;
    if (!open_facts(&facts, stored, path, error))
        return false;

    Language language = language_of(path, file, facts.count.flags);
    g_autoptr(GArray) spelled = g_array_new(false, false, sizeof(SpelledHit));
    if (file->text)
        spelling_find(file->text, file->size, &file->lines, &facts, language, spelled);
    if (file->text && merged.parsed == PARSED_SPELLED &&
        !(add_tags(desk, receipt, file, language, spelled, &stored, error) && open_facts(&facts, stored, path, error)))
        return false;
    g_autoptr(GArray) includes = file->text && language_is_c_or_cxx(language)
                                     ? includes_find_spelled(file->text, file->size, &file->lines, &facts)
                                     : g_array_new(false, false, sizeof(SpelledInclude));
    note_includes(desk, file, includes, receipt);
    receipt->flags |=
        (merged.is_changed ? RECEIPT_CHANGED : 0) | (file->text && !project_file_is_valid(file) ? RECEIPT_INVALID : 0);

    *document = (Document){.text = file->digest,
                           .size = file->size,
                           .modified = file->modified,
                           .lines = file->lines.count,
                           .errors = merged.errors,
                           .first_chunk = first_chunk,
                           .chunk_count = desk->chunks->len - first_chunk,
                           .parsed = merged.parsed,
                           .content = file->content,
                           .language = language,
                           .has_facts = g_bytes_get_size(stored) > 0,
                           .line_end = file->lines.line_end};
    StandIn stand_in = {.facts = digest_of(g_bytes_get_data(stored, NULL), g_bytes_get_size(stored))};
    stand_in.document = document->key = key_of(document, receipt, stand_in.facts);

    Chunk *chunks = document->chunk_count ? &g_array_index(desk->chunks, Chunk, first_chunk) : NULL;
    if (document->chunk_count > 1)
        regions_note_open(language, file->text, file->size, chunks, document->chunk_count);
    if (!layout_has(desk->layout, document->key)) {
        gram_run_add_document(desk->grams, file->text, file->size, chunks, document->chunk_count);
        index_includes(desk, path, file, includes);
        run_add_document(desk->run, &facts, merged.parsed, file->text, spelled);
    }
    return store_document(desk->store, document, path, &facts, error) &&
           ledger_store(desk->ledger, path, file->digest, &stand_in, error);
}
