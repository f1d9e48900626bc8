/*
 * On disk a run is, for each name in strcmp order: the name and a NUL, a varint size, and that many bytes of events.
 * An event is a varint for its type and then the fields that the type lists. A symbol is named by its place among the
 * EVENT_SYMBOLs since the last EVENT_DOCUMENT; lines count from the hit before.
 */
#include "indexer/store/run.h"

#include "common/bisect.h"
#include "common/encoding.h"

#define MARK_BYTES (8u << 10)

typedef enum {
    EVENT_DOCUMENT,     /* its number in the run */
    EVENT_SYMBOL,       /* kind, flags, roles, parsed, id, parent, qualified name, signature */
    EVENT_RELATION,     /* kind, is_incoming, symbol, the other's id and name */
    EVENT_HIT,          /* line, column, symbol + 1, roles, length, kind, function */
    EVENT_SPELLED_USE,  /* line, column: most hits of a tree are one of these two */
    EVENT_SPELLED_CALL, /* line, column */
} Event;

#define SPELLED_USE (ROLE_SPELLED | ROLE_REFERENCE)
#define SPELLED_CALL (SPELLED_USE | ROLE_CALL)

typedef struct {
    const char *text;
    uint32_t length;
} Name;

typedef struct {
    Name name;
    uint32_t size, offset;            /* of its events, once they are gathered */
    uint32_t document, line, symbols; /* of the latest events */
    char storage[];
} Term;

/* A stretch of the log that belongs to one term. It ends where the next starts. */
typedef struct {
    Term *term;
    uint32_t start;
} Piece;

struct Run {
    Spill *spill;
    uint32_t documents;
    GHashTable *by_name; /* a set of Term; NULL once finished */
    GPtrArray *terms;
    GByteArray *log; /* all events as they came: most names are too rare to be worth a buffer each */
    GArray *pieces;
    GArray *marks;
    GStringChunk *mark_names;
    uint64_t offset; /* in the spill */
};

static guint name_hash(const void *key)
{
    const Name *name = key;
    return hash_bytes(0, name->text, name->length);
}

static gboolean name_equal(const void *first, const void *second)
{
    const Name *a = first, *b = second;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

Run *run_new(Spill *spill)
{
    Run *run = g_new0(Run, 1);
    run->spill = spill;
    run->by_name = g_hash_table_new(name_hash, name_equal);
    run->terms = g_ptr_array_new_with_free_func(g_free);
    run->log = g_byte_array_new();
    run->pieces = g_array_new(false, false, sizeof(Piece));
    run->marks = g_array_new(false, false, sizeof(RunMark));
    run->mark_names = g_string_chunk_new(1024);
    return run;
}

static void release_terms(Run *run)
{
    g_clear_pointer(&run->by_name, g_hash_table_unref);
    g_clear_pointer(&run->terms, g_ptr_array_unref);
    g_clear_pointer(&run->log, g_byte_array_unref);
    g_clear_pointer(&run->pieces, g_array_unref);
}

void run_free(Run *run)
{
    release_terms(run);
    g_array_unref(run->marks);
    g_string_chunk_free(run->mark_names);
    g_free(run);
}

/* Where to append the term's next event. */
static GByteArray *events_of(Run *run, Term *term)
{
    if (run->pieces->len == 0 || g_array_index(run->pieces, Piece, run->pieces->len - 1).term != term) {
        Piece piece = {term, run->log->len};
        g_array_append_val(run->pieces, piece);
    }
    return run->log;
}

/* Ready for events of the document at hand. */
static Term *open_term(Run *run, Name name)
{
    Term *term = g_hash_table_lookup(run->by_name, &name);
    if (!term) {
        term = g_malloc(sizeof(Term) + name.length + 1);
        *term = (Term){.name = {term->storage, name.length}, .document = NO_DOCUMENT};
        memcpy(term->storage, name.text, name.length);
        term->storage[name.length] = '\0';
        g_hash_table_add(run->by_name, term);
        g_ptr_array_add(run->terms, term);
    }
    if (term->document != run->documents) {
        term->document = run->documents;
        term->line = term->symbols = 0;
        APPEND_VARINTS(events_of(run, term), EVENT_DOCUMENT, term->document);
    }
    return term;
}

/* Where the events of one of a document's symbols go. */
typedef struct {
    Term *term;
    uint32_t number; /* NO_SYMBOL if it is only a name */
    uint16_t roles;
} Slot;

static Slot *add_symbols(Run *run, const Facts *facts, Parsed parsed)
{
    Slot *slots = g_new0(Slot, facts->count.symbols + 1);
    for (uint32_t i = 0; i < facts->count.occurrences; i++)
        slots[facts->occurrences[i].symbol].roles |= facts->occurrences[i].roles;

    for (uint32_t i = 0; i < facts->count.symbols; i++) {
        const SymbolRecord *symbol = &facts->symbols[i];
        const char *name = facts_string(facts, symbol->name);
        Term *term = slots[i].term = open_term(run, (Name){name, strlen(name)});
        slots[i].number = symbol->id ? term->symbols++ : NO_SYMBOL;
        if (!symbol->id)
            continue;
        GByteArray *events = events_of(run, term);
        APPEND_VARINTS(events, EVENT_SYMBOL, symbol->kind, symbol->flags, slots[i].roles, parsed);
        append_bytes(events, (uint64_t[]){symbol->id, symbol->parent}, 2 * sizeof(uint64_t));
        append_string(events, facts_string(facts, symbol->qualified_name));
        append_string(events, facts_string(facts, symbol->signature));
    }
    return slots;
}

static void add_relation(Run *run, const Facts *facts, const Slot *slots, Relation relation, bool is_incoming)
{
    const Slot *slot = &slots[is_incoming ? relation.to : relation.from];
    const SymbolRecord *other = &facts->symbols[is_incoming ? relation.from : relation.to];
    if (slot->number == NO_SYMBOL)
        return;
    GByteArray *events = events_of(run, slot->term);
    APPEND_VARINTS(events, EVENT_RELATION, relation.kind, is_incoming, slot->number);
    append_bytes(events, &other->id, sizeof other->id);
    append_string(events, facts_string(facts, other->name));
}

static void add_hit(Run *run, Term *term, RunHit hit)
{
    uint32_t lines = hit.at.line - term->line;
    term->line = hit.at.line;
    if ((hit.roles == SPELLED_USE || hit.roles == SPELLED_CALL) && !hit.kind && hit.length == term->name.length)
        APPEND_VARINTS(events_of(run, term), hit.roles == SPELLED_USE ? EVENT_SPELLED_USE : EVENT_SPELLED_CALL, lines,
                       hit.at.column);
    else
        APPEND_VARINTS(events_of(run, term), EVENT_HIT, lines, hit.at.column, hit.mention + 1, hit.roles, hit.length,
                       hit.kind, hit.function);
}

static void add_occurrence(Run *run, const Facts *facts, const Slot *slots, const Occurrence *occurrence)
{
    const Slot *slot = &slots[occurrence->symbol];
    add_hit(run, slot->term,
            (RunHit){.at = occurrence->at,
                     .function = occurrence->function,
                     .mention = slot->number,
                     .roles = occurrence->roles,
                     .length = occurrence->length,
                     .kind = facts->symbols[occurrence->symbol].kind});
}

void run_add_include(Run *run, const char *term, Position at, uint16_t length)
{
    add_hit(run, open_term(run, (Name){term, strlen(term)}),
            (RunHit){.at = at, .mention = NO_SYMBOL, .roles = SPELLED_USE, .length = length, .kind = KIND_FILE});
}

void run_add_document(Run *run, const Facts *facts, Parsed parsed, const char *text, const GArray *spelled)
{
    g_autofree Slot *slots = add_symbols(run, facts, parsed);
    for (uint32_t i = 0; i < facts->count.relations; i++) {
        add_relation(run, facts, slots, facts->relations[i], false);
        add_relation(run, facts, slots, facts->relations[i], true);
    }

    uint32_t next = 0, count = facts->count.occurrences;
    for (guint i = 0; i < spelled->len; i++) {
        const SpelledHit *hit = &g_array_index(spelled, SpelledHit, i);
        while (next < count && position_compare(facts->occurrences[next].at, hit->at) <= 0)
            add_occurrence(run, facts, slots, &facts->occurrences[next++]);
        add_hit(
            run, open_term(run, (Name){text + hit->offset, hit->length}),
            (RunHit){
                .at = hit->at, .mention = NO_SYMBOL, .roles = hit->roles, .length = hit->length, .kind = hit->kind});
    }
    while (next < count)
        add_occurrence(run, facts, slots, &facts->occurrences[next++]);
    run->documents++;
}

static int compare_terms(const void *a, const void *b)
{
    return strcmp((*(Term *const *)a)->storage, (*(Term *const *)b)->storage);
}

/* Writes the names in order and marks them, leaving room for each one's events at its offset. */
static void lay_out_terms(Run *run, GByteArray *bytes)
{
    g_ptr_array_sort(run->terms, compare_terms);
    RunMark *mark = NULL;
    for (guint i = 0; i < run->terms->len; i++) {
        Term *term = run->terms->pdata[i];
        if (!mark || mark->size >= MARK_BYTES) {
            RunMark next = {g_string_chunk_insert(run->mark_names, term->storage), bytes->len, 0};
            g_array_append_val(run->marks, next);
            mark = &g_array_index(run->marks, RunMark, run->marks->len - 1);
        }
        append_bytes(bytes, term->storage, term->name.length + 1);
        APPEND_VARINTS(bytes, term->size);
        term->offset = bytes->len;
        g_byte_array_set_size(bytes, bytes->len + term->size);
        mark->size = bytes->len - mark->offset;
    }
}

bool run_finish(Run *run, GError **error)
{
    events_of(run, NULL); /* ends the last piece */
    const Piece *first = (Piece *)run->pieces->data, *end = first + run->pieces->len - 1;
    for (const Piece *piece = first; piece < end; piece++)
        piece->term->size += piece[1].start - piece->start;
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(run->log->len);
    lay_out_terms(run, bytes);
    for (const Piece *piece = first; piece < end; piece++) {
        uint32_t size = piece[1].start - piece->start;
        memcpy(bytes->data + piece->term->offset, run->log->data + piece->start, size);
        piece->term->offset += size;
    }
    release_terms(run);
    return spill_write(run->spill, bytes->data, bytes->len, &run->offset, error);
}

uint32_t run_document_count(const Run *run)
{
    return run->documents;
}

const GArray *run_marks(const Run *run)
{
    return run->marks;
}

static guint count_marks_before(const Run *run, const char *name)
{
    return BISECT(i, run->marks->len, strcmp(g_array_index(run->marks, RunMark, i).name, name) < 0);
}

GBytes *run_read(const Run *run, const char *first, const char *end, uint32_t first_document, GArray *entries,
                 GError **error)
{
    guint before_first = count_marks_before(run, first);
    guint before_end = end ? count_marks_before(run, end) : run->marks->len;
    if (before_end == 0)
        return g_bytes_new(NULL, 0);
    const RunMark *from = &g_array_index(run->marks, RunMark, MAX(before_first, 1) - 1);
    const RunMark *last = &g_array_index(run->marks, RunMark, before_end - 1);
    GBytes *bytes = spill_read(run->spill, run->offset + from->offset, last->offset + last->size - from->offset, error);
    if (!bytes)
        return NULL;

    Reader reader = reader_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    while (reader_left(&reader) > 0) {
        RunEntry entry = {.name = read_string(&reader), .first_document = first_document};
        entry.size = read_varint(&reader);
        entry.data = read_bytes(&reader, entry.size);
        if (end && strcmp(entry.name, end) >= 0)
            break;
        if (strcmp(entry.name, first) >= 0)
            g_array_append_val(entries, entry);
    }
    return bytes;
}

static Mention read_mention(Reader *reader, uint32_t document)
{
    Mention mention = {.document = document};
    mention.symbol.kind = read_varint(reader);
    mention.symbol.flags = read_varint(reader);
    mention.roles = read_varint(reader);
    mention.parsed = read_varint(reader);
    mention.symbol.id = read_id(reader);
    mention.symbol.parent = read_id(reader);
    mention.symbol.qualified_name = read_string(reader);
    mention.symbol.signature = read_string(reader);
    return mention;
}

static PostedRelation read_relation(Reader *reader, uint32_t document, uint32_t first_mention)
{
    PostedRelation relation = {.document = document};
    relation.kind = read_varint(reader);
    relation.is_incoming = read_varint(reader);
    relation.symbol = first_mention + read_varint(reader);
    relation.other = read_id(reader);
    relation.other_name = read_string(reader);
    return relation;
}

static void read_hit_details(Reader *reader, uint32_t first_mention, RunHit *hit)
{
    uint32_t symbol = read_varint(reader);
    hit->mention = symbol ? first_mention + symbol - 1 : NO_SYMBOL;
    hit->roles = read_varint(reader);
    hit->length = read_varint(reader);
    hit->kind = read_varint(reader);
    hit->function = read_varint(reader);
}

void run_entry_decode(const RunEntry *entry, GArray *mentions, GArray *relations, GArray *hits)
{
    uint32_t document = 0, line = 0, first_mention = 0;
    uint16_t name_length = strlen(entry->name);
    for (Reader reader = reader_of(entry->data, entry->size); reader_left(&reader) > 0;) {
        Event event = read_varint(&reader);
        if (event == EVENT_DOCUMENT) {
            document = entry->first_document + read_varint(&reader);
            line = 0;
            first_mention = mentions->len;
        } else if (event == EVENT_SYMBOL) {
            Mention mention = read_mention(&reader, document);
            g_array_append_val(mentions, mention);
        } else if (event == EVENT_RELATION) {
            PostedRelation relation = read_relation(&reader, document, first_mention);
            g_array_append_val(relations, relation);
        } else {
            RunHit hit = {.document = document, .mention = NO_SYMBOL, .length = name_length};
            hit.roles = event == EVENT_SPELLED_CALL ? SPELLED_CALL : SPELLED_USE;
            hit.at.line = line += read_varint(&reader);
            hit.at.column = read_varint(&reader);
            if (event == EVENT_HIT)
                read_hit_details(&reader, first_mention, &hit);
            g_array_append_val(hits, hit);
        }
    }
}
