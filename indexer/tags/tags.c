/* Ctags gives a name and a line. The hits by spelling on that line give its column, and prove that it is in code. */
#include "indexer/tags/tags.h"

#include "common/facts_builder.h"
#include "common/hash.h"

/* A minified line has very many tags, so each is sought only this far from the one before. */
#define SEARCH_MAX_HITS 1024
#define SCOPE_MAX_BYTES 512

/* Ctags' kinds that define something. The rest, such as imports, locals and headings, stay references. */
static const struct {
    Kind kind;
    const char *words;
} kind_words[] = {
    {KIND_NAMESPACE, "namespace module"},
    {KIND_CLASS, "class interface trait object protocol service entity"},
    {KIND_STRUCT, "struct record message table"},
    {KIND_UNION, "union"},
    {KIND_ENUM, "enum"},
    {KIND_ENUMERATOR, "enumerator enumConstant"},
    {KIND_TYPEDEF, "typedef type alias talias typealias"},
    {KIND_FUNCTION, "function func subroutine procedure subprogram generator task target"},
    {KIND_METHOD, "method singletonMethod getter setter rpc"},
    {KIND_FIELD, "member field property"},
    {KIND_VARIABLE, "variable var val globalVar constant const config option symbol"},
    {KIND_MACRO, "macro define"},
    {KIND_LABEL, "label"},
};

static Kind kind_of_word(const char *word)
{
    static GHashTable *kinds;
    if (g_once_init_enter(&kinds)) {
        GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(kind_words); i++) {
            g_autofree char **words = g_strsplit(kind_words[i].words, " ", -1);
            for (char **each = words; *each; each++)
                g_hash_table_insert(table, *each, GINT_TO_POINTER(kind_words[i].kind));
        }
        g_once_init_leave(&kinds, table);
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(kinds, word));
}

static Kind kind_of(const Tag *tag, const char *parser)
{
    Kind kind = kind_of_word(tag->kind);
    if (kind == KIND_FIELD && g_str_equal(parser, "Python"))
        return KIND_METHOD;
    if (kind != KIND_FUNCTION || !kind_is(kind_of_word(tag->scope_kind), KINDS_RECORD))
        return kind;
    const char *colon = strrchr(tag->scope, ':');
    if (g_str_equal(colon ? colon + 1 : tag->scope, tag->name))
        return KIND_CONSTRUCTOR;
    return *tag->name == '~' ? KIND_DESTRUCTOR : KIND_METHOD;
}

/* An extent that a later tag on its line may yet cut short. */
typedef struct {
    Extent extent;
    const char *qualified_name;
    bool is_function;
} Open;

typedef struct {
    const char *text;
    const Lines *lines;
    Language language;
    SpelledHit *hits;     /* one that a tag took has no roles */
    uint32_t *line_hits;  /* for each line from 1, and one more: the index of the first hit from there on */
    uint32_t line, taken; /* of the latest tag */
    uint32_t indented_line, indented_end; /* the latest answer of end_by_indentation */
    uint64_t file_hash;
    GStringChunk *strings;
    GString *buffer;
    GArray *open; /* outermost first */
    FactsBuilder *builder;
} Tagging;

static uint32_t *index_hits(const GArray *hits, uint32_t line_count)
{
    uint32_t *line_hits = g_new(uint32_t, line_count + 2);
    for (uint32_t line = 1, i = 0; line <= line_count + 1; line++) {
        while (i < hits->len && g_array_index(hits, SpelledHit, i).at.line < line)
            i++;
        line_hits[line] = i;
    }
    return line_hits;
}

static bool follows(const Tagging *tagging, uint32_t offset, const char *text)
{
    return offset >= strlen(text) && memcmp(tagging->text + offset - strlen(text), text, strlen(text)) == 0;
}

/* Of the two in `struct stat stat;`, `Box::Box()` or `Pair Pair;`, the likelier to be a definition of this kind. */
static bool is_likely(const Tagging *tagging, const SpelledHit *hit, Kind kind)
{
    if (kind_is(kind, KINDS_FUNCTION))
        return hit->roles & ROLE_CALL;
    return kind_is(kind, KINDS_RECORD | KIND_BIT(KIND_ENUM)) ||
           !(follows(tagging, hit->offset, "struct ") || follows(tagging, hit->offset, "union ") ||
             follows(tagging, hit->offset, "enum "));
}

/* The hit that is the first word of the name, where all of the name is written: `~Box` and `obj-y` are not one word. */
static SpelledHit *find_name(Tagging *tagging, const Tag *tag, Kind kind, uint32_t *offset)
{
    uint32_t first = tagging->line_hits[tag->line], count = tagging->line_hits[tag->line + 1] - first;
    uint32_t skipped = tag->line == tagging->line && count > SEARCH_MAX_HITS ? tagging->taken - first : 0;
    size_t length = strlen(tag->name), lead = strspn(tag->name, "~.$%"), end = tagging->lines->starts[tag->line];
    SpelledHit *found = NULL;
    for (uint32_t i = 0; i < MIN(count, SEARCH_MAX_HITS); i++) {
        SpelledHit *hit = &tagging->hits[first + (skipped + i) % count];
        if (!(hit->roles & ROLE_REFERENCE) || hit->length > length || hit->at.column <= lead ||
            hit->offset - lead + length > end || memcmp(tagging->text + hit->offset - lead, tag->name, length) != 0)
            continue;
        bool is_best = is_likely(tagging, hit, kind);
        found = !found || is_best ? hit : found;
        if (is_best)
            break;
    }
    *offset = found ? found->offset - lead : 0;
    return found;
}

/* `operator` is a keyword, and so no hit; and Ctags spaces it in its own way. */
static bool find_operator(const Tagging *tagging, const Tag *tag, uint32_t *offset)
{
    uint32_t start = tagging->lines->starts[tag->line - 1];
    size_t searched = MIN(tagging->lines->starts[tag->line] - start, SEARCH_MAX_HITS);
    const char *found = memmem(tagging->text + start, searched, "operator", strlen("operator"));
    *offset = found ? found - tagging->text : 0;
    return found != NULL;
}

/* The offset of the line's first byte that is not blank. */
static uint32_t indentation_end(const Tagging *tagging, uint32_t line)
{
    uint32_t offset = tagging->lines->starts[line - 1];
    while (offset < tagging->lines->starts[line] && (tagging->text[offset] == ' ' || tagging->text[offset] == '\t'))
        offset++;
    return offset;
}

/* The offset after the line's last byte that is not white space. */
static uint32_t content_end(const Tagging *tagging, uint32_t line)
{
    uint32_t offset = tagging->lines->starts[line];
    while (offset > tagging->lines->starts[line - 1] && g_ascii_isspace(tagging->text[offset - 1]))
        offset--;
    return offset;
}

/* For parsers that tell no end: the deeper lines that follow, and a line that closes them. */
static uint32_t end_by_indentation(Tagging *tagging, uint32_t first)
{
    if (tagging->indented_line == first)
        return tagging->indented_end;
    const uint32_t *starts = tagging->lines->starts;
    uint32_t depth = indentation_end(tagging, first) - starts[first - 1], last = first;
    for (uint32_t line = first + 1; line <= tagging->lines->count; line++) {
        uint32_t start = indentation_end(tagging, line), end = content_end(tagging, line);
        if (start >= end)
            continue;
        uint32_t indent = start - starts[line - 1];
        char opening = tagging->text[start];
        if (indent > depth || (indent == depth && (opening == '{' || opening == ')'))) {
            last = line;
        } else if (opening == '}' || (end - start == 3 && follows(tagging, end, "end"))) {
            last = indent == depth ? line : last;
            break;
        } else if (tagging->line_hits[line] < tagging->line_hits[line + 1]) {
            break; /* a line with no name may be in a comment or a here-document */
        }
    }
    tagging->indented_line = first;
    return tagging->indented_end = last;
}

/* In C a function's type often has the line above its name. */
static bool has_type_above(const Tagging *tagging, Position name)
{
    if (tagging->language > LANGUAGE_CXX || name.line == 1 || name.column > 1)
        return false;
    uint32_t start = tagging->lines->starts[name.line - 2], end = content_end(tagging, name.line - 1);
    return end > start && (g_ascii_isalpha(tagging->text[start]) || tagging->text[start] == '_') &&
           !strchr(";{}):/", tagging->text[end - 1]);
}

static Extent extent_of(Tagging *tagging, const Tag *tag, Kind kind, Position name)
{
    bool is_function = kind_is(kind, KINDS_FUNCTION);
    uint32_t last = MIN(tag->last_line, tagging->lines->count);
    if (last < name.line)
        last = is_function || kind_is(kind, KINDS_TYPE | KIND_BIT(KIND_NAMESPACE))
                   ? end_by_indentation(tagging, name.line)
                   : name.line;
    Position start = tagging->line == name.line ? name : (Position){name.line, 1};
    start.line -= is_function && has_type_above(tagging, name);
    return (Extent){start, {last, content_end(tagging, last) - tagging->lines->starts[last - 1] + 1}, .name = name};
}

/* With `::` between its parts, and without the anonymous ones. */
static const char *qualify(Tagging *tagging, const char *scope, const char *name)
{
    GString *qualified = g_string_truncate(tagging->buffer, 0);
    for (const char *part = strlen(scope) > SCOPE_MAX_BYTES ? "" : scope; *part; part += strspn(part, ":.")) {
        size_t length = strcspn(part, ":.");
        if (length > 0 && !g_str_has_prefix(part, "__anon"))
            g_string_append(g_string_append_len(qualified, part, (gssize)length), "::");
        part += length;
    }
    g_string_append(qualified, name);
    return g_string_chunk_insert(tagging->strings, qualified->str);
}

/* The ids of one file start alike, which makes them much cheaper to store. */
static uint64_t id_of(const Tagging *tagging, Kind kind, const char *qualified_name)
{
    return (tagging->file_hash << 40 | hash_string(tagging->file_hash + kind, qualified_name) >> 24) | 1;
}

static bool is_scope_of(const char *outer, const char *inner)
{
    return g_str_has_prefix(inner, outer) && inner[strlen(outer)] == ':';
}

/* Ctags ends everything at a line's end, so in `int a, b;` one ends where the next, which is not its member, starts. */
static void close_extents(Tagging *tagging, Position next, const char *next_name)
{
    for (GArray *stack = tagging->open; stack->len > 0; g_array_set_size(stack, stack->len - 1)) {
        Open *open = &g_array_index(stack, Open, stack->len - 1);
        if (is_scope_of(open->qualified_name, next_name))
            return;
        Extent *extent = &open->extent;
        if (extent->name.line == next.line && extent->end.line == next.line && extent->name.column < next.column)
            extent->end = next;
        if (open->is_function)
            facts_builder_add_function(tagging->builder, *extent);
        else
            facts_builder_add_extent(tagging->builder, *extent);
    }
}

static void add_tag(Tagging *tagging, const Tag *tag, Kind kind)
{
    const char *name = tag->name;
    uint32_t offset, length = strlen(name);
    if (length == 0 || length > UINT16_MAX || !g_utf8_validate(name, -1, NULL) ||
        !g_utf8_validate(tag->scope, -1, NULL))
        return;
    if (g_str_has_prefix(name, "operator ")) {
        if (!find_operator(tagging, tag, &offset))
            return;
        length = strlen("operator");
        g_string_printf(tagging->buffer, "operator%s", name + length + !g_ascii_isalpha(name[length + 1]));
        name = g_string_chunk_insert(tagging->strings, tagging->buffer->str);
    } else {
        SpelledHit *hit = find_name(tagging, tag, kind, &offset);
        if (!hit)
            return;
        tagging->taken = hit - tagging->hits;
        for (SpelledHit *end = tagging->hits + tagging->line_hits[tag->line + 1];
             hit < end && hit->offset < offset + length; hit++)
            hit->roles = 0;
    }

    const char *qualified = qualify(tagging, tag->scope, name);
    SymbolDescription symbol = {.id = id_of(tagging, kind, qualified),
                                .name = name,
                                .qualified_name = qualified,
                                .size = -1,
                                .offset = -1,
                                .kind = kind,
                                .flags = SYMBOL_PRIVATE | SYMBOL_SPELLED};
    Position at = {tag->line, offset - tagging->lines->starts[tag->line - 1] + 1};
    Extent extent = extent_of(tagging, tag, kind, at);
    extent.symbol = facts_builder_add_symbol(tagging->builder, &symbol);
    close_extents(tagging, at, qualified);
    g_array_append_vals(tagging->open, &((Open){extent, qualified, kind_is(kind, KINDS_FUNCTION)}), 1);
    facts_builder_add_occurrence(tagging->builder,
                                 (Occurrence){at, extent.symbol, 0, length, ROLE_DEFINITION | ROLE_SPELLED});
    tagging->line = tag->line;
}

static void remove_taken(GArray *hits)
{
    guint kept = 0;
    for (guint i = 0; i < hits->len; i++)
        if (g_array_index(hits, SpelledHit, i).roles)
            g_array_index(hits, SpelledHit, kept++) = g_array_index(hits, SpelledHit, i);
    g_array_set_size(hits, kept);
}

/* Lines as common/lines.h has them, with no byte order mark, and plain spaces for NULs and wide ones. */
static bool read_tags(Ctags *ctags, const char *parser, const ProjectFile *file, const GArray **tags, GError **error)
{
    size_t mark = byte_order_mark_size(file->text, file->size), size = file->size - mark;
    const char *text = file->text + mark;
    if (!memchr(text, '\r', size) && !memchr(text, '\0', size) && !memchr(text, '\xC2', size) &&
        !memchr(text, '\xE3', size))
        return ctags_read(ctags, parser, text, size, tags, error);
    g_autofree char *plain = g_malloc(size);
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        size_t wide = wide_space_size(text, size, i);
        if (text[i] == file->lines.line_end)
            plain[kept++] = '\n';
        else if (text[i] != '\r')
            plain[kept++] = text[i] && !wide ? text[i] : ' ';
        i += wide ? wide - 1 : 0;
    }
    return ctags_read(ctags, parser, plain, kept, tags, error);
}

/* A generated header may be megabytes of #define and nothing else. */
static bool has_code(const GArray *hits)
{
    for (guint i = 0; i < hits->len; i++)
        if (!g_array_index(hits, SpelledHit, i).is_in_directive)
            return true;
    return false;
}

bool tags_find(Ctags *ctags, const Scope *scope, const char *path, const ProjectFile *file, Language language,
               GArray *hits, GBytes **facts, GError **error)
{
    /* Whether a header is C++ is not known, and that parser reads both. */
    const char *parser = language_grammar(language)->parser;
    if (language == LANGUAGE_C && !g_str_has_suffix(path, ".c"))
        parser = language_grammar(LANGUAGE_CXX)->parser;
    if (!parser || !has_code(hits)) {
        *facts = g_bytes_new(NULL, 0);
        return true;
    }
    const GArray *tags;
    *facts = NULL;
    if (!read_tags(ctags, parser, file, &tags, error))
        return false;
    if (!tags)
        return true;

    g_autoptr(FactsBuilder) builder = facts_builder_new(0);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Open));
    g_autofree uint32_t *line_hits = index_hits(hits, file->lines.count);
    Tagging tagging = {file->text,         &file->lines,
                       language,           (SpelledHit *)hits->data,
                       line_hits,          .file_hash = hash_string(hash_string(0, scope->project), path),
                       .strings = strings, .buffer = buffer,
                       .open = open,       .builder = builder};
    for (const Tag *tag = (Tag *)tags->data; tag < (Tag *)tags->data + tags->len; tag++) {
        Kind kind = kind_of(tag, parser);
        if (kind && tag->line > 0 && tag->line <= file->lines.count)
            add_tag(&tagging, tag, kind);
    }
    close_extents(&tagging, (Position){0}, "");
    remove_taken(hits);
    *facts = tagging.line ? facts_builder_finish(builder, true) : g_bytes_new(NULL, 0);
    return true;
}
