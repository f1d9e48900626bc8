#include "indexer/store/documents.h"

#include "common/encoding.h"
#include "common/facts_builder.h"
#include "common/includes.h"
#include "common/packing.h"
#include "common/regions.h"
#include "indexer/merge.h"
#include "indexer/store/grams.h"
#include "indexer/store/run.h"
#include "indexer/store/segment.h"
#include "indexer/store/texts.h"
#include "indexer/tags/tags.h"
#include "indexer/tree/tree.h"

/* A batch is the files of one run, weighed by their text and facts. Its run takes up to about that much memory. */
#define BATCH_MIN_BYTES (1u << 20)
#define BATCH_MAX_BYTES (16u << 20)
#define BATCHES_A_JOB 8

/* A file that may become a document. */
typedef struct {
    const char *path;
    uint64_t weight;
    FileStatus status;
    bool is_changed, is_untagged, is_invalid;
    Document document; /* its chunks are counted within its batch */
} Candidate;

typedef struct {
    guint first, end;
    GArray *chunks;
    GramRun *grams;
} Batch;

typedef struct {
    Store *store;
    const Scope *scope;
    const Ledger *ledger;
    GCancellable *cancellable;
    GArray *candidates, *batches;
    GPtrArray *runs; /* one for each batch */
    const HeaderFinder *headers;
    const char *scratch;
    unsigned tag_seconds;
} Writer;

static int compare_candidates(const void *a, const void *b)
{
    return strcmp(((const Candidate *)a)->path, ((const Candidate *)b)->path);
}

static GArray *list_candidates(const GPtrArray *files, const Ledger *ledger)
{
    GArray *candidates = g_array_sized_new(false, false, sizeof(Candidate), files->len + 1);
    for (guint i = 0; i < files->len; i++) {
        const TreeFile *file = files->pdata[i];
        Candidate candidate = {.path = file->path, .weight = MIN(file->size, TEXT_MAX_BYTES)};
        g_array_append_val(candidates, candidate);
    }
    g_autoptr(GPtrArray) parsed = ledger_paths(ledger);
    for (guint i = 0; i < parsed->len; i++) {
        Candidate candidate = {.path = parsed->pdata[i], .weight = ledger_weight(ledger, parsed->pdata[i])};
        Candidate *listed = bsearch(&candidate, candidates->data, files->len, sizeof candidate, compare_candidates);
        if (listed)
            listed->weight += candidate.weight;
        else
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

static void batch_clear(void *batch)
{
    g_array_unref(((Batch *)batch)->chunks);
}

static GArray *plan_batches(const GArray *candidates, unsigned jobs)
{
    uint64_t total = 0;
    for (guint i = 0; i < candidates->len; i++)
        total += g_array_index(candidates, Candidate, i).weight;
    uint64_t target = CLAMP(total / jobs / BATCHES_A_JOB, BATCH_MIN_BYTES, BATCH_MAX_BYTES);

    GArray *batches = g_array_new(false, false, sizeof(Batch));
    g_array_set_clear_func(batches, batch_clear);
    for (guint next = 0; next < candidates->len;) {
        Batch batch = {.first = next, .chunks = g_array_new(false, false, sizeof(Chunk))};
        for (uint64_t weight = 0; next < candidates->len && weight < target;)
            weight += g_array_index(candidates, Candidate, next++).weight;
        batch.end = next;
        g_array_append_val(batches, batch);
    }
    return batches;
}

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

static bool store_document(Store *store, Candidate *candidate, GBytes *stored, const Facts *facts, GError **error)
{
    Document *document = &candidate->document;
    g_autoptr(GByteArray) identity = g_byte_array_new();
    Digest digests[] = {document->text, digest_of(g_bytes_get_data(stored, NULL), g_bytes_get_size(stored))};
    append_bytes(identity, digests, sizeof digests);
    append_string(identity, candidate->path);
    document->key = digest_of(identity->data, identity->len);
    if (!store_claim(store, TABLE_DOCUMENTS, document->key))
        return true;

    /* The views show what a parse resolved, so nothing else needs a form that SQL can read. */
    g_autoptr(GBytes) packed = facts->count.flags & FACTS_WHOLE ? facts_pack(facts) : facts_compress(facts);
    g_autoptr(GBytes) functions = compress_functions(facts);
    g_autoptr(GByteArray) row = g_byte_array_new();
    copy_add_row(row,
                 VALUES(value_int32(store_project(store)), value_digest(document->key), value_string(candidate->path),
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
static bool add_tags(Ctags *ctags, const Scope *scope, Candidate *candidate, const ProjectFile *file, Language language,
                     GArray *spelled, GBytes **stored, GError **error)
{
    g_autoptr(GBytes) tags = NULL;
    if (!tags_find(ctags, scope, candidate->path, file, language, spelled, &tags, error))
        return false;
    candidate->is_untagged = !tags;
    if (!tags || g_bytes_get_size(tags) == 0)
        return true;
    g_autoptr(GBytes) before = g_steal_pointer(stored);
    MergeInput inputs[] = {{.parsed = PARSED_SPELLED}, {.parsed = PARSED_SPELLED}};
    if (g_bytes_get_size(before) == 0)
        *stored = g_steal_pointer(&tags);
    else if (open_facts(&inputs[0].facts, before, candidate->path, error) &&
             open_facts(&inputs[1].facts, tags, candidate->path, error))
        *stored = merge_contributions(inputs, G_N_ELEMENTS(inputs));
    return *stored != NULL;
}

static void index_text(const Batch *batch, const Candidate *candidate, const char *text)
{
    const Document *document = &candidate->document;
    Chunk *chunks = document->chunk_count ? &g_array_index(batch->chunks, Chunk, document->first_chunk) : NULL;
    if (document->chunk_count > 1)
        regions_note_open(document->language, text, document->size, chunks, document->chunk_count);
    gram_run_add_document(batch->grams, text, document->size, chunks, document->chunk_count);
}

static void index_includes(const Writer *writer, const char *path, const ProjectFile *file, const Facts *facts,
                           Run *run)
{
    g_autoptr(GArray) includes = includes_find_spelled(file->text, file->size, &file->lines, facts);
    for (guint i = 0; i < includes->len; i++) {
        SpelledInclude include = g_array_index(includes, SpelledInclude, i);
        g_autofree char *included = header_finder_guess(writer->headers, path, file->text, include);
        g_autofree char *term = g_strconcat(SPELLED_INCLUDE_PREFIX, included, NULL);
        run_add_include(run, term, include.at, include.length);
    }
}

static bool write_document(const Writer *writer, Candidate *candidate, const Batch *batch, Run *run, Ctags *ctags,
                           GError **error)
{
    GArray *chunks = batch->chunks;
    const char *path = candidate->path;
    g_auto(ProjectFile) file;
    project_file_read(&file, writer->scope, path, ledger_weight(writer->ledger, path) > 0);
    candidate->status = file.status;
    if (file.status != FILE_LISTED)
        return true;

    guint first_chunk = chunks->len;
    MergedFile merged = {.parsed = PARSED_SPELLED};
    if (file.text && !(text_store(writer->store, &file, chunks, error) &&
                       ledger_merge(writer->ledger, path, file.digest, &merged, error)))
        return false;
    g_autoptr(GBytes) stored = merged.facts ? merged.facts : g_bytes_new(NULL, 0);
    Facts facts;
    if (!open_facts(&facts, stored, path, error))
        return false;

    Language language = language_of(path, &file, facts.count.flags);
    g_autoptr(GArray) spelled = g_array_new(false, false, sizeof(SpelledHit));
    if (file.text)
        spelling_find(file.text, file.size, &file.lines, &facts, language, spelled);
    if (file.text && merged.parsed == PARSED_SPELLED &&
        !(add_tags(ctags, writer->scope, candidate, &file, language, spelled, &stored, error) &&
          open_facts(&facts, stored, path, error)))
        return false;

    candidate->is_changed = merged.is_changed;
    candidate->is_invalid = file.text && !project_file_is_valid(&file);
    candidate->document = (Document){.text = file.digest,
                                     .size = file.size,
                                     .modified = file.modified,
                                     .lines = file.lines.count,
                                     .errors = merged.errors,
                                     .first_chunk = first_chunk,
                                     .chunk_count = chunks->len - first_chunk,
                                     .parsed = merged.parsed,
                                     .content = file.content,
                                     .language = language,
                                     .has_facts = g_bytes_get_size(stored) > 0,
                                     .line_end = file.lines.line_end};
    index_text(batch, candidate, file.text);

    if (file.text && language_is_c_or_cxx(language))
        index_includes(writer, path, &file, &facts, run);
    run_add_document(run, &facts, merged.parsed, file.text, spelled);
    return store_document(writer->store, candidate, stored, &facts, error);
}

static bool write_batch(size_t number, void *context, GError **error)
{
    const Writer *writer = context;
    const Batch *batch = &g_array_index(writer->batches, Batch, number);
    Run *run = writer->runs->pdata[number];
    g_autoptr(Ctags) ctags = ctags_new(writer->scratch, writer->tag_seconds, writer->cancellable);
    for (guint i = batch->first; i < batch->end; i++)
        if (g_cancellable_set_error_if_cancelled(writer->cancellable, error) ||
            !write_document(writer, &g_array_index(writer->candidates, Candidate, i), batch, run, ctags, error))
            return false;
    return run_finish(run, error) && gram_run_finish(batch->grams, error);
}

static void add_batch(Contents *contents, const GArray *candidates, const Batch *batch)
{
    for (guint i = batch->first; i < batch->end; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->status == FILE_SECRET)
            g_ptr_array_add(contents->secrets, g_strdup(candidate->path));
        if (candidate->is_changed)
            g_ptr_array_add(contents->changed, g_strdup(candidate->path));
        if (candidate->is_invalid)
            g_ptr_array_add(contents->invalid, g_strdup(candidate->path));
        if (candidate->is_untagged)
            g_ptr_array_add(contents->untagged, g_strdup(candidate->path));
        if (candidate->status != FILE_LISTED)
            continue;
        Document document = candidate->document;
        document.path = contents->paths->len;
        document.first_chunk += contents->chunks->len;
        append_string(contents->paths, candidate->path);
        g_array_append_val(contents->documents, document);
    }
    g_array_append_vals(contents->chunks, batch->chunks->data, batch->chunks->len);
}

Contents *documents_write(Store *store, const Scope *scope, const GPtrArray *files, const Ledger *ledger,
                          const char *scratch, unsigned tag_seconds, const Crew *crew, GError **error)
{
    g_autoptr(Spill) spill = spill_new(scratch, error);
    if (!spill)
        return NULL;
    g_autoptr(GArray) candidates = list_candidates(files, ledger);
    g_autoptr(GArray) batches = plan_batches(candidates, crew->jobs);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_autoptr(GPtrArray) gram_runs = g_ptr_array_new_with_free_func((GDestroyNotify)gram_run_free);
    for (guint i = 0; i < batches->len; i++) {
        g_ptr_array_add(runs, run_new(spill));
        g_ptr_array_add(gram_runs, g_array_index(batches, Batch, i).grams = gram_run_new(spill));
    }
    g_autoptr(HeaderFinder) headers = header_finder_new();
    for (guint i = 0; i < candidates->len; i++)
        header_finder_add(headers, g_array_index(candidates, Candidate, i).path);
    Writer writer = {store, scope, ledger, crew->cancellable, candidates, batches, runs, headers, scratch, tag_seconds};
    if (!parallel_for(crew, "Storing files", batches->len, write_batch, &writer, error))
        return NULL;

    g_autoptr(Contents) contents = g_new(Contents, 1);
    *contents = (Contents){.documents = g_array_new(false, false, sizeof(Document)),
                           .chunks = g_array_new(false, false, sizeof(Chunk)),
                           .paths = g_byte_array_new(),
                           .segment = store_new_id(),
                           .secrets = g_ptr_array_new_with_free_func(g_free),
                           .changed = g_ptr_array_new_with_free_func(g_free),
                           .invalid = g_ptr_array_new_with_free_func(g_free),
                           .untagged = g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < batches->len; i++)
        add_batch(contents, candidates, &g_array_index(batches, Batch, i));
    return segment_write(store, contents->segment, runs, crew, &contents->sample_name, error) &&
                   grams_write(store, contents->segment, gram_runs, crew, error)
               ? g_steal_pointer(&contents)
               : NULL;
}

void contents_free(Contents *contents)
{
    g_array_unref(contents->documents);
    g_array_unref(contents->chunks);
    g_byte_array_unref(contents->paths);
    g_free(contents->sample_name);
    g_ptr_array_unref(contents->secrets);
    g_ptr_array_unref(contents->changed);
    g_ptr_array_unref(contents->invalid);
    g_ptr_array_unref(contents->untagged);
    g_free(contents);
}
