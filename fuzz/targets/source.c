/* The first line is a path, which chooses the language, and the rest is that file. */
#include "api/resources/comment.h"
#include "common/decoding.h"
#include "common/includes.h"
#include "common/regions.h"
#include "common/spelling.h"
#include "fuzz/targets.h"
#include "indexer/sharing/directives.h"

static void check_tokens(Arena *arena, Span text)
{
    Lexer lexer;
    lexer_init(&lexer, text.bytes, text.size, 0);
    Token last_code = {0};
    uint32_t end = 0;
    bool is_in_directive = false;
    for (Token token; (token = lexer_next(&lexer)).type != TOKEN_END; end = token.offset + token.length) {
        require(token.offset >= end && token.offset + token.length <= text.size);
        require((token.length == 0) == (token.type == TOKEN_DIRECTIVE_END));
        if (token.type == TOKEN_DIRECTIVE || token.type == TOKEN_DIRECTIVE_END) {
            require(is_in_directive == (token.type == TOKEN_DIRECTIVE_END));
            is_in_directive = !is_in_directive;
        } else if (token.type == TOKEN_IDENTIFIER) {
            last_code = token;
        }
    }
    require(!is_in_directive);
    if (last_code.length > 0)
        touch_string(comment_find(arena, text, last_code.offset, last_code.offset + last_code.length));
}

static void check_regions(Span text, Language language)
{
    RegionCursor cursor;
    regions_init(&cursor, language, text.bytes, text.size, 0);
    uint32_t end = 0;
    for (Region region; regions_next(&cursor, &region); end = region.end)
        require(region.start >= end && region.start < region.end && region.end <= text.size);
}

static void check_spelled_hits(Arena *arena, Span text, const Lines *lines, Language language)
{
    Facts facts;
    facts_open(&facts, NULL, 0);
    GArray *hits = arena_new_array(arena, sizeof(SpelledHit));
    spelling_find(text.bytes, text.size, lines, &facts, language, hits);
    for (guint i = 0, end = 0; i < hits->len; i++) {
        SpelledHit hit = g_array_index(hits, SpelledHit, i);
        require(hit.offset >= end && hit.length > 0 && (end = hit.offset + hit.length) <= text.size);
        require(position_compare(hit.at, lines_position(lines, hit.offset)) == 0);
    }
}

static void check_includes(const char *path, Span text, const Lines *lines)
{
    Facts facts;
    facts_open(&facts, NULL, 0);
    g_autoptr(HeaderFinder) finder = header_finder_new();
    const char *const paths[] = {"a.h", "sub/a.h", "other/sub/a.h", "sub/b.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        header_finder_add(finder, paths[i]);
    g_autoptr(GArray) includes = includes_find_spelled(text.bytes, text.size, lines, &facts);
    for (guint i = 0; i < includes->len; i++) {
        SpelledInclude include = g_array_index(includes, SpelledInclude, i);
        require(include.offset + include.length <= text.size);
        g_free(header_finder_guess(finder, path, text.bytes, include));
    }
}

static void check_directives(Span text)
{
    g_autoptr(Directives) directives = directives_scan(text.bytes, text.size);
    for (guint i = 0; i < directives->defines->len; i++) {
        const Define *define = &g_array_index(directives->defines, Define, i);
        require(define->start <= define->body && define->body <= define->end && define->end <= text.size);
        require(directives_find_define(directives, define->name.offset) == define);
    }
}

static void check_unicode(Arena *arena, Span text)
{
    Span repaired = unicode_repair(arena, text);
    require(unicode_count(repaired) == unicode_count(text) && unicode_skip(text, unicode_count(text)) == text.size);
    if (!memchr(text.bytes, '\0', text.size))
        require(g_utf8_validate_len(repaired.bytes, repaired.size, NULL));
    GString *printable = arena_new_string(arena, 0);
    unicode_append_printable(printable, text);
    require(!memchr(printable->str, '\x1b', printable->len) && !strstr(printable->str, "\xC2\x9B"));
}

void fuzz_source(Span input)
{
    g_autoptr(Arena) arena = arena_new();
    const char *path = take_line(arena, &input);
    size_t size = input.size;
    g_autofree char *decoded = decode_text(input.bytes, &size, NULL, &(bool){false});
    Span text = copy_exactly(arena, (Span){decoded ? decoded : input.bytes, size});
    g_auto(Lines) lines;
    lines_init(&lines, text.bytes, text.size);
    Language language = language_of_file(path, text.bytes, text.size);

    check_regions(text, language);
    check_spelled_hits(arena, text, &lines, language);
    if (language_is_c_or_cxx(language)) {
        check_tokens(arena, text);
        check_includes(path, text, &lines);
        check_directives(text);
    } else if (language == LANGUAGE_OTHER) {
        check_unicode(arena, text);
    }
}
