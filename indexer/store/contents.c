#include "indexer/store/contents.h"

#include "common/encoding.h"
#include "indexer/store/document.h"
#include "indexer/store/segment.h"
#include "indexer/tree/tree.h"

/* A batch is the files of one run, weighed by their text and facts. Its run takes up to about that much memory. */
#define BATCH_MIN_BYTES (1u << 20)
#define BATCH_MAX_BYTES (16u << 20)

/* A file that may become a document. */
typedef struct {
    Receipt receipt;        /* first, for its path */
    const TreeFile *listed; /* NULL if only the ledger has it */
    const Receipt *earlier_receipt;
    const Document *earlier; /* it still serves if the text is the same; else NULL */
    uint64_t weight;         /* 0 if the file need not be read */

    FileStatus status;
    Document document; /* its chunks are counted within its batch, unless it is the earlier one */
    bool is_earlier;
} Candidate;

typedef struct {
    guint first, end;
    GArray *chunks;
    GStringChunk *text;
} Batch;

typedef struct {
    ContentsRequest request;
    Manifest *manifest; /* the earlier one, or NULL */
    Layout *layout;
    HeaderFinder *headers;
    GArray *candidates, *batches;
    GPtrArray *runs, *gram_runs; /* one for each batch */
} Writer;

static void writer_release(Writer *writer)
{
    g_clear_pointer(&writer->manifest, manifest_unref);
    g_clear_pointer(&writer->layout, layout_free);
    g_clear_pointer(&writer->headers, header_finder_free);
    g_clear_pointer(&writer->candidates, g_array_unref);
    g_clear_pointer(&writer->batches, g_array_unref);
    g_clear_pointer(&writer->runs, g_ptr_array_unref);
    g_clear_pointer(&writer->gram_runs, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_release)

static int compare_candidates(const void *a, const void *b)
{
    return strcmp(((const Receipt *)a)->path, ((const Receipt *)b)->path);
}

static GArray *list_candidates(const GPtrArray *files, const Ledger *ledger)
{
    GArray *candidates = g_array_sized_new(false, false, sizeof(Candidate), files->len + 1);
    for (guint i = 0; i < files->len; i++) {
        const TreeFile *file = files->pdata[i];
        Candidate candidate = {{.path = file->path, .includes = "", .flags = RECEIPT_IN_TREE}, .listed = file};
        g_array_append_val(candidates, candidate);
    }
    g_autoptr(GPtrArray) parsed = ledger_paths(ledger);
    for (guint i = 0; i < parsed->len; i++) {
        Candidate candidate = {.receipt = {.path = parsed->pdata[i], .includes = ""}};
        candidate.receipt.recipe = ledger_recipe(ledger, candidate.receipt.path);
        Candidate *listed = bsearch(&candidate, candidates->data, files->len, sizeof candidate, compare_candidates);
        if (listed)
            listed->receipt.recipe = candidate.receipt.recipe;
        else
            g_array_append_val(candidates, candidate);
    }
    if (candidates->len > files->len)
        g_array_sort(candidates, compare_candidates);
    return candidates;
}

/* Finds what the earlier snapshot has at each path, and tells the layout. Returns whether the paths are the same. */
static bool match_earlier(Writer *writer)
{
    const Memo *memo = writer->request.memo;
    bool has_same_paths = memo && memo->receipts->len == writer->candidates->len;
    for (guint i = 0; i < writer->candidates->len; i++) {
        Candidate *candidate = &g_array_index(writer->candidates, Candidate, i);
        const char *path = candidate->receipt.path;
        const Receipt *receipt = candidate->earlier_receipt = memo ? memo_receipt(memo, path) : NULL;
        uint32_t number = receipt ? manifest_find(writer->manifest, path) : NO_DOCUMENT;
        has_same_paths &= receipt != NULL;
        if (number == NO_DOCUMENT) {
            layout_expect(writer->layout, NULL,
                          !receipt && candidate->listed ? MIN(candidate->listed->size, TEXT_MAX_BYTES) : 0);
            continue;
        }
        const Document *earlier = candidate->earlier = &writer->manifest->documents[number];
        const TreeFile *listed = candidate->listed;
        bool is_resized = listed && listed->stamp != receipt->stamp && listed->size != earlier->size &&
                          !writer->request.scope->encoding;
        layout_expect(writer->layout, is_resized ? NULL : &earlier->key, earlier->chunk_count ? earlier->size : 0);
    }
    return has_same_paths;
}

static bool earlier_still_serves(const Writer *writer, const Candidate *candidate, bool has_same_paths)
{
    const Receipt *receipt = candidate->earlier_receipt;
    return candidate->earlier && receipt->recipe == candidate->receipt.recipe && !(receipt->flags & RECEIPT_CHANGED) &&
           (!receipt->untagged_after || receipt->untagged_after == writer->request.tag_seconds) &&
           layout_has(writer->layout, candidate->earlier->key) &&
           (has_same_paths || receipt->guesses == document_guesses(writer->headers, receipt->path, receipt->includes));
}

static void keep_earlier(Candidate *candidate, Stamp stamp, int64_t modified)
{
    uint32_t flags = candidate->receipt.flags | (candidate->earlier_receipt->flags & RECEIPT_INVALID);
    candidate->receipt = *candidate->earlier_receipt;
    candidate->receipt.flags = flags;
    candidate->receipt.stamp = stamp;
    candidate->document = *candidate->earlier;
    candidate->document.modified = modified;
    candidate->is_earlier = true;
}

/* Settles the candidates that need not be read, and weighs the rest. */
static void triage(Writer *writer)
{
    bool has_same_paths = match_earlier(writer);
    layout_decide(writer->layout);
    for (guint i = 0; i < writer->candidates->len; i++) {
        Candidate *candidate = &g_array_index(writer->candidates, Candidate, i);
        const TreeFile *listed = candidate->listed;
        if (!earlier_still_serves(writer, candidate, has_same_paths))
            candidate->earlier = NULL;
        if (candidate->earlier && listed && listed->stamp == candidate->earlier_receipt->stamp)
            keep_earlier(candidate, listed->stamp, listed->modified);
        else
            candidate->weight = 1 + (listed ? MIN(listed->size, TEXT_MAX_BYTES) : 0) +
                                ledger_weight(writer->request.ledger, candidate->receipt.path);
    }
}

static void batch_clear(void *element)
{
    Batch *batch = element;
    g_array_unref(batch->chunks);
    g_string_chunk_free(batch->text);
}

static void plan_batches(Writer *writer, Spill *spill)
{
    const GArray *candidates = writer->candidates;
    uint64_t total = 0;
    for (guint i = 0; i < candidates->len; i++)
        total += g_array_index(candidates, Candidate, i).weight;
    uint64_t target = task_size(writer->request.crew, total, BATCH_MIN_BYTES, BATCH_MAX_BYTES);

    writer->batches = g_array_new(false, false, sizeof(Batch));
    g_array_set_clear_func(writer->batches, batch_clear);
    writer->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    writer->gram_runs = g_ptr_array_new_with_free_func((GDestroyNotify)gram_run_free);
    for (guint next = 0; next < candidates->len;) {
        Batch batch = {next, .chunks = g_array_new(false, false, sizeof(Chunk)), .text = g_string_chunk_new(4096)};
        for (uint64_t weight = 0; next < candidates->len && weight < target;)
            weight += g_array_index(candidates, Candidate, next++).weight;
        batch.end = next;
        g_array_append_val(writer->batches, batch);
        g_ptr_array_add(writer->runs, run_new(spill));
        g_ptr_array_add(writer->gram_runs, gram_run_new(spill));
    }
}

static bool write_candidate(const Desk *desk, Candidate *candidate, GError **error)
{
    g_auto(ProjectFile) file;
    project_file_read(&file, desk->scope, candidate->receipt.path, candidate->receipt.recipe != 0);
    candidate->status = file.status;
    /* Commands were inferred from the file as it was listed, so a later change must not pass for seen. */
    Stamp stamp = !candidate->listed || candidate->listed->stamp == file.stamp ? file.stamp : STAMP_UNKNOWN;
    candidate->receipt.stamp = stamp;
    candidate->receipt.flags |= file.status == FILE_SECRET ? RECEIPT_SECRET : 0;
    const Document *earlier = candidate->earlier;
    if (file.status != FILE_LISTED)
        return true;
    if (!earlier || earlier->content != file.content || earlier->size != file.size ||
        !digest_equal(&earlier->text, &file.digest))
        return document_write(desk, &file, &candidate->document, &candidate->receipt, error);
    keep_earlier(candidate, stamp, file.modified);
    return true;
}

static bool write_batch(size_t number, void *context, GError **error)
{
    const Writer *writer = context;
    const ContentsRequest *request = &writer->request;
    const Batch *batch = &g_array_index(writer->batches, Batch, number);
    g_autoptr(Ctags) ctags = ctags_new(request->scratch, request->tag_seconds, request->crew->cancellable);
    Desk desk = {.store = request->store,
                 .scope = request->scope,
                 .ledger = request->ledger,
                 .layout = writer->layout,
                 .headers = writer->headers,
                 .ctags = ctags,
                 .tag_seconds = request->tag_seconds,
                 .chunks = batch->chunks,
                 .text = batch->text,
                 .run = writer->runs->pdata[number],
                 .grams = writer->gram_runs->pdata[number]};
    for (guint i = batch->first; i < batch->end; i++) {
        Candidate *candidate = &g_array_index(writer->candidates, Candidate, i);
        if (candidate->weight > 0 && (g_cancellable_set_error_if_cancelled(request->crew->cancellable, error) ||
                                      !write_candidate(&desk, candidate, error)))
            return false;
    }
    return run_finish(desk.run, error) && gram_run_finish(desk.grams, error);
}

static void add_candidate(Contents *contents, const Writer *writer, const Batch *batch, const Candidate *candidate)
{
    if (candidate->status == FILE_VANISHED)
        return;
    Receipt receipt = candidate->receipt;
    receipt.includes = *receipt.includes ? g_string_chunk_insert(contents->text, receipt.includes) : "";
    bool has_hints = candidate->status == FILE_LISTED && candidate->listed && candidate->listed->hints;
    receipt.hints = has_hints ? candidate->listed->hints : "";
    g_array_append_val(contents->receipts, receipt);
    if (candidate->status != FILE_LISTED)
        return;

    Document document = candidate->document;
    const Chunk *chunks = candidate->is_earlier ? writer->manifest->chunks : (const Chunk *)batch->chunks->data;
    document.first_chunk = contents->chunks->len;
    if (document.chunk_count > 0)
        g_array_append_vals(contents->chunks, chunks + candidate->document.first_chunk, document.chunk_count);
    document.path = contents->paths->len;
    append_string(contents->paths, receipt.path);
    g_array_append_val(contents->documents, document);
}

static const Statement add_segment = {"add_segment",
                                      "INSERT INTO refdex.segments VALUES ($1::integer, $2::bigint, $3::uuid[])"};

static bool write_segment(const Writer *writer, Contents *contents, const Segment *segment, GError **error)
{
    Store *store = writer->request.store;
    g_autoptr(GByteArray) keys = array_new(ELEMENT_UUID);
    for (uint32_t i = 0; i < segment->document_count; i++)
        array_add(keys, value_digest(g_array_index(contents->documents, Document, segment->documents[i]).key));
    return segment_write(store, segment->id, writer->runs, writer->request.crew, &contents->sample_name, error) &&
           grams_write(store, segment->id, writer->gram_runs, writer->request.crew, error) &&
           database_run(store_database(store), &add_segment,
                        VALUES(value_int32(store_project(store)), value_int64(segment->id), value_array(keys)), error);
}

static Contents *collect(const Writer *writer, GError **error)
{
    g_autoptr(Contents) contents = g_new(Contents, 1);
    *contents = (Contents){.documents = g_array_new(false, false, sizeof(Document)),
                           .chunks = g_array_new(false, false, sizeof(Chunk)),
                           .paths = g_byte_array_new(),
                           .receipts = g_array_new(false, false, sizeof(Receipt)),
                           .text = g_string_chunk_new(1 << 16)};
    for (guint i = 0; i < writer->batches->len; i++) {
        const Batch *batch = &g_array_index(writer->batches, Batch, i);
        for (guint j = batch->first; j < batch->end; j++)
            add_candidate(contents, writer, batch, &g_array_index(writer->candidates, Candidate, j));
    }
    int64_t id = store_new_id();
    GArray *segments = contents->segments = layout_segments(writer->layout, contents->documents, id);
    const Segment *last = segments->len > 0 ? &g_array_index(segments, Segment, segments->len - 1) : NULL;
    if (last && last->id == id && !write_segment(writer, contents, last, error))
        return NULL;
    if (!contents->sample_name && writer->request.memo)
        contents->sample_name = g_strdup(writer->request.memo->sample_name);
    return g_steal_pointer(&contents);
}

Contents *contents_write(const ContentsRequest *request, GError **error)
{
    Store *store = request->store;
    g_autoptr(Spill) spill = spill_new(request->scratch, error);
    g_auto(Writer) writer = {.request = *request};
    if (!spill ||
        (request->memo && !(writer.manifest = manifest_load(store_database(store), store_project(store),
                                                            request->memo->snapshot, error))) ||
        !(writer.layout = layout_new(store, writer.manifest, error)))
        return NULL;
    writer.candidates = list_candidates(request->files, request->ledger);
    writer.headers = header_finder_new();
    for (guint i = 0; i < writer.candidates->len; i++)
        header_finder_add(writer.headers, g_array_index(writer.candidates, Candidate, i).receipt.path);
    triage(&writer);
    plan_batches(&writer, spill);
    return parallel_for(request->crew, "Storing files", writer.batches->len, write_batch, &writer, error)
               ? collect(&writer, error)
               : NULL;
}

void contents_free(Contents *contents)
{
    g_array_unref(contents->documents);
    g_array_unref(contents->chunks);
    g_byte_array_unref(contents->paths);
    g_array_unref(contents->segments);
    g_free(contents->sample_name);
    g_array_unref(contents->receipts);
    g_string_chunk_free(contents->text);
    g_free(contents);
}
