#include "api/search/scan.h"

#include "api/read/excerpt.h"
#include "api/search/words.h"
#include "common/regions.h"

/* A thread takes this many jobs at a time, and fetches the chunks that are not cached in one round trip. */
#define JOBS_A_TASK 32
/* A longer line is not kept with its matches, and is read again if a page shows it. */
#define KEPT_LINE_BYTES 512

typedef struct {
    Scan *scan;
    Job *jobs;
    size_t count;
    atomic_size_t next, cost;
    _Atomic(GError *) error;
} Round;

/* One thread's part in a round. */
typedef struct {
    Round *round;
    Arena *arena;
    Finder *finder;
    GByteArray *text;
    GArray *matches;

    /* Of the chunk and the term at hand. */
    const Job *job;
    const Chunk *chunk;
    uint32_t term;
    const Span *kept_line;
    uint32_t line, line_matches;
    RegionCursor regions;
    Region region; /* the first that does not end before the latest match, in the chunk's offsets */
} Reading;

static Role role_at(Reading *reading, uint32_t offset)
{
    const Document *document = file_document(reading->job->file);
    const Chunk *chunk = reading->chunk;
    if (reading->job->chunk + 1 < document->chunk_count && chunk[1].open.role &&
        chunk->offset + offset >= chunk[1].open.start)
        return chunk[1].open.role;
    if (!reading->region.role) {
        uint32_t code = chunk->open.role ? chunk->open.end - chunk->offset : 0;
        reading->region = (Region){0, code, chunk->open.role ? chunk->open.role : ROLE_CODE};
        regions_init(&reading->regions, document->language, (const char *)reading->text->data, reading->text->len,
                     code);
    }
    while (reading->region.end <= offset)
        if (!regions_next(&reading->regions, &reading->region))
            reading->region = (Region){0, UINT32_MAX, ROLE_CODE};
    return reading->region.start <= offset ? reading->region.role : ROLE_CODE;
}

static const Span *keep_line(Arena *arena, Span line)
{
    if (line.size > KEPT_LINE_BYTES)
        return NULL;
    Span *kept = arena_allocate(arena, sizeof *kept);
    *kept = (Span){arena_copy(arena, line.bytes, line.size), line.size};
    return kept;
}

static Seek add_match(const Sighting *sighting, void *data)
{
    Reading *reading = data;
    const Scan *scan = reading->round->scan;
    const SearchTerm *term = &scan->plan->terms[reading->term];
    uint32_t line = reading->chunk->first_line + sighting->lines_before;
    if (line != reading->line) {
        reading->line = line;
        reading->line_matches = 0;
        reading->kept_line = keep_line(reading->arena, sighting->line);
    }
    Role role =
        scan->marks_regions ? role_at(reading, sighting->match.bytes - (const char *)reading->text->data) : ROLE_CODE;
    Match match = {.mark = {{line, sighting->match.bytes - sighting->line.bytes + 1},
                            FUNCTION_BY_POSITION,
                            sighting->match.size,
                            .roles = role | ROLE_SPELLED,
                            .line = reading->kept_line},
                   .file = reading->job->file,
                   .term = reading->term};
    words_note(&match, reading->kept_line ? *reading->kept_line : sighting->line);
    if (match.word_size && !reading->kept_line)
        match.word = arena_copy(reading->arena, match.word, match.word_size);
    g_array_append_val(reading->matches, match);

    if (reading->matches->len > scan->most_cost || (!term->is_shown && !term->filters))
        return SEEK_NO_MORE;
    return ++reading->line_matches < MAX_MATCHES_A_LINE || term->filters ? SEEK_MORE : SEEK_NEXT_LINE;
}

static bool run_job(Reading *reading, Job *job, GBytes *stored)
{
    const Scan *scan = reading->round->scan;
    const Manifest *manifest = job->file.snapshot->manifest;
    const Document *document = file_document(job->file);
    reading->job = job;
    reading->chunk = &manifest->chunks[document->first_chunk + job->chunk];
    size_t size = chunk_size(document, manifest->chunks + document->first_chunk, job->chunk);
    char *text = (char *)g_byte_array_set_size(reading->text, size)->data;
    if (!chunk_decompress(g_bytes_get_data(stored, NULL), g_bytes_get_size(stored), text, size))
        return false;

    size_t start = job->chunk == 0 ? byte_order_mark_size(text, size) : 0;
    g_array_set_size(reading->matches, 0);
    for (TermSet terms = job->terms; terms && !job->given_up_line; terms &= terms - 1) {
        reading->term = __builtin_ctz(terms);
        reading->line = reading->region.role = 0;
        uint32_t lines_before;
        if (!finder_run(reading->finder, scan->plan->terms[reading->term].pattern, (Span){text + start, size - start},
                        document->line_end, add_match, reading, &lines_before))
            job->given_up_line = reading->chunk->first_line + lines_before;
    }
    job->is_done = !job->given_up_line || !deadline_has_passed(scan->deadline);
    job->count = reading->matches->len;
    job->cost = job->count + (job->given_up_line ? scan->most_cost / MAX_CHUNKS_GIVEN_UP + 1 : 0);
    if (job->count)
        job->matches = memcpy(arena_allocate(reading->arena, job->count * sizeof(Match)), reading->matches->data,
                              job->count * sizeof(Match));
    return true;
}

static CacheKey key_of(const Job *job, KeyName *name)
{
    return (CacheKey){CACHED_CHUNK, job->file.snapshot->project, job->file.snapshot->id,
                      key_name_of(file_document(job->file)->first_chunk + job->chunk, name)};
}

/* They stay valid as long as `pins` does. */
static bool load_chunks(Cache *cache, Database *database, Arena *pins, const Job *jobs, size_t count, GBytes **stored,
                        GError **error)
{
    ChunkPlace missing[JOBS_A_TASK];
    size_t missing_count = 0;
    KeyName name;
    for (size_t i = 0; i < count; i++)
        if (!(stored[i] = (GBytes *)cache_get(cache, pins, key_of(&jobs[i], &name))))
            missing[missing_count++] =
                (ChunkPlace){jobs[i].file.snapshot->manifest, jobs[i].file.document, jobs[i].chunk};
    if (missing_count == 0)
        return true;
    g_autoptr(Rows) rows = chunks_fetch(database, missing, missing_count, error);
    for (size_t i = 0, row = 0; rows && i < count; i++) {
        if (stored[i])
            continue;
        GBytes *bytes = g_bytes_new(rows_string(rows, row, 0), rows_size(rows, row, 0));
        stored[i] = (GBytes *)cache_put(cache, pins, key_of(&jobs[i], &name), bytes, rows_size(rows, row++, 0),
                                        (GDestroyNotify)g_bytes_unref);
    }
    return rows != NULL;
}

static bool run_task(Reading *reading, Database *database, Arena *pins, Job *jobs, size_t count, GError **error)
{
    const Scan *scan = reading->round->scan;
    GBytes *stored[JOBS_A_TASK];
    if (!load_chunks(scan->plan->query->cache, database, pins, jobs, count, stored, error))
        return false;
    for (size_t i = 0, cost = 0; i < count && cost <= scan->most_cost && !deadline_has_passed(scan->deadline); i++) {
        if (!run_job(reading, &jobs[i], stored[i]))
            return raise_damaged(error);
        cost += jobs[i].cost;
        reading->round->cost += jobs[i].cost;
    }
    return true;
}

static void work(void *data, unsigned seat, Database *database)
{
    Round *round = data;
    Scan *scan = round->scan;
    if (!scan->arenas[seat])
        scan->arenas[seat] = arena_new();
    g_autoptr(Arena) pins = arena_new();
    g_autoptr(Finder) finder = finder_new(scan->deadline);
    g_autoptr(GByteArray) text = g_byte_array_new();
    g_autoptr(GArray) matches = g_array_new(false, false, sizeof(Match));
    Reading reading = {round, scan->arenas[seat], finder, text, .matches = matches};
    ArenaMark empty = arena_mark(pins);
    while (round->cost <= scan->most_cost && !round->error && !deadline_has_passed(scan->deadline)) {
        size_t first = atomic_fetch_add(&round->next, JOBS_A_TASK);
        if (first >= round->count)
            break;
        GError *error = NULL;
        if (!run_task(&reading, database, pins, round->jobs + first, MIN(round->count - first, JOBS_A_TASK), &error) &&
            !atomic_compare_exchange_strong(&round->error, &(GError *){NULL}, error))
            g_error_free(error);
        arena_rewind(pins, empty);
    }
}

bool scan_run(Scan *scan, Job *jobs, size_t count, GError **error)
{
    Round round = {scan, jobs, .count = count};
    if (count > 0)
        helpers_share(work, &round, scan->plan->query->database, (count - 1) / JOBS_A_TASK);
    if (round.error)
        g_propagate_error(error, round.error);
    return !round.error;
}

void scan_release(Scan *scan)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scan->arenas); i++)
        g_clear_pointer(&scan->arenas[i], arena_free);
}
