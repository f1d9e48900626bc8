#include "common/spelling.h"

#include "common/scanner.h"

#define KEYWORD_MAX_BYTES 16

/* `bool`, `true` and `static_assert` count as C++'s, since most C defines them itself. */
static const char c_keywords[] =
    "auto break case char const continue default do double else enum extern float for goto if inline int long "
    "register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while "
    "asm typeof _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Noreturn _Pragma _Static_assert "
    "_Thread_local __alignof__ __asm __asm__ __attribute __attribute__ __extension__ __inline __inline__ __restrict "
    "__restrict__ __signed__ __typeof __typeof__ __volatile__ __VA_ARGS__ __VA_OPT__";
static const char cxx_keywords[] =
    "alignas alignof and and_eq bitand bitor bool catch char8_t char16_t char32_t class co_await co_return co_yield "
    "compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export false friend "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast "
    "requires static_assert static_cast template this thread_local throw true try typeid typename using virtual "
    "wchar_t xor xor_eq";

typedef struct {
    GHashTable *words;
    uint32_t lengths[256]; /* by first byte, a bit for each length: most names need no lookup */
} Keywords;

static void add_keywords(Keywords *keywords, const char *list)
{
    g_autofree char **words = g_strsplit(list, " ", -1);
    for (char **word = words; *word; word++) {
        g_hash_table_add(keywords->words, *word);
        keywords->lengths[(uint8_t)**word] |= 1U << strlen(*word);
    }
}

static const Keywords *keywords_of(Language language)
{
    static Keywords *all[LANGUAGE_LIMIT];
    if (g_once_init_enter(&all[language])) {
        Keywords *keywords = g_new0(Keywords, 1);
        keywords->words = g_hash_table_new(g_str_hash, g_str_equal);
        if (language <= LANGUAGE_CXX)
            add_keywords(keywords, c_keywords);
        if (language == LANGUAGE_CXX)
            add_keywords(keywords, cxx_keywords);
        if (language_grammar(language)->keywords)
            add_keywords(keywords, language_grammar(language)->keywords);
        g_once_init_leave(&all[language], keywords);
    }
    return all[language];
}

typedef struct {
    Lexer lexer;
    Token token;
    const Keywords *keywords;
    bool is_in_directive;
    const Lines *lines;
    uint32_t line; /* index of the line of the latest name */
    const Facts *facts;
    uint32_t occurrence;    /* the first that starts after the latest name */
    uint32_t covered_until; /* the furthest offset that those before it reach */
    GHashTable *parameters; /* of the #define at hand */
    GString *word;
    GArray *hits;
} Scan;

static void advance(Scan *scan)
{
    scan->token = lexer_next_code(&scan->lexer);
}

static bool is_at(const Scan *scan, const char *spelling)
{
    return token_is(&scan->lexer, scan->token, spelling);
}

/* Valid until the next call. */
static const char *word_of(Scan *scan, Token token)
{
    g_string_truncate(scan->word, 0);
    return g_string_append_len(scan->word, scan->lexer.text + token.offset, token.length)->str;
}

static inline bool keywords_have(const Keywords *keywords, const char *word, size_t size)
{
    if (size > KEYWORD_MAX_BYTES || !(keywords->lengths[(uint8_t)*word] >> size & 1))
        return false;
    char terminated[KEYWORD_MAX_BYTES + 1] = "";
    return g_hash_table_contains(keywords->words, memcpy(terminated, word, size));
}

bool spelling_is_keyword(Language language, const char *word, size_t size)
{
    return keywords_have(keywords_of(language), word, size);
}

static bool is_keyword(const Scan *scan, Token token)
{
    return keywords_have(scan->keywords, scan->lexer.text + token.offset, token.length);
}

/* Names must come in order. */
static bool is_resolved(Scan *scan, Token name, Position at)
{
    for (; scan->occurrence < scan->facts->count.occurrences; scan->occurrence++) {
        const Occurrence *occurrence = &scan->facts->occurrences[scan->occurrence];
        if (position_compare(occurrence->at, at) > 0)
            break;
        if (occurrence->at.line > 0 && !(occurrence->roles & (ROLE_IMPLICIT | ROLE_EXPANDED))) {
            uint32_t start = scan->lines->starts[occurrence->at.line - 1] + occurrence->at.column - 1;
            scan->covered_until = MAX(scan->covered_until, start + occurrence->length);
        }
    }
    return name.offset < scan->covered_until;
}

static void add_unless_resolved(Scan *scan, Token name, uint16_t roles, Kind kind)
{
    while (scan->lines->starts[scan->line + 1] <= name.offset)
        scan->line++;
    Position at = {scan->line + 1, name.offset - scan->lines->starts[scan->line] + 1};
    if (name.length > UINT16_MAX || is_resolved(scan, name, at) || (kind == KIND_NONE && is_keyword(scan, name)))
        return;
    SpelledHit hit = {at, name.offset, name.length, ROLE_SPELLED | roles, kind, scan->is_in_directive};
    g_array_append_val(scan->hits, hit);
}

/* Takes one token. */
static void scan_token(Scan *scan)
{
    Token token = scan->token;
    advance(scan);
    if (token.type == TOKEN_IDENTIFIER)
        add_unless_resolved(scan, token, is_at(scan, "(") ? ROLE_REFERENCE | ROLE_CALL : ROLE_REFERENCE, KIND_NONE);
}

/* Starts after `define`, and stops at the body. */
static void scan_macro_head(Scan *scan)
{
    Token name = scan->token;
    if (name.type != TOKEN_IDENTIFIER)
        return;
    add_unless_resolved(scan, name, ROLE_DEFINITION, KIND_MACRO);
    advance(scan);
    if (!is_at(scan, "(") || scan->token.offset != name.offset + name.length)
        return;
    for (; scan->token.type != TOKEN_DIRECTIVE_END && !is_at(scan, ")"); advance(scan))
        if (scan->token.type == TOKEN_IDENTIFIER)
            g_hash_table_add(scan->parameters, g_strdup(word_of(scan, scan->token)));
}

static bool is_part_of_directive(Scan *scan)
{
    return is_at(scan, "defined") || is_at(scan, "__has_include") || is_at(scan, "__has_include_next") ||
           (g_hash_table_size(scan->parameters) > 0 &&
            g_hash_table_contains(scan->parameters, word_of(scan, scan->token)));
}

static void scan_directive(Scan *scan)
{
    advance(scan);
    if (scan->token.type == TOKEN_DIRECTIVE_END)
        return;
    bool is_definition = is_at(scan, "define"), is_pragma = is_at(scan, "pragma");
    bool is_prose = is_at(scan, "error") || is_at(scan, "warning");
    advance(scan);
    if (is_definition)
        scan_macro_head(scan);
    is_prose |= is_pragma && (is_at(scan, "once") || is_at(scan, "mark") || is_at(scan, "region"));

    while (scan->token.type != TOKEN_DIRECTIVE_END) {
        if (is_prose || scan->token.type != TOKEN_IDENTIFIER || is_part_of_directive(scan))
            advance(scan);
        else
            scan_token(scan);
    }
    if (g_hash_table_size(scan->parameters) > 0)
        g_hash_table_remove_all(scan->parameters);
}

static void scan_c(Scan *scan)
{
    for (advance(scan); scan->token.type != TOKEN_END;) {
        scan->is_in_directive = scan->token.type == TOKEN_DIRECTIVE;
        if (scan->is_in_directive)
            scan_directive(scan);
        else
            scan_token(scan);
    }
}

static void scan_other_language(Scan *scan, Language language)
{
    Scanner scanner;
    scanner_init(&scanner, language, scan->lexer.text, scan->lexer.size);
    for (Token token = scanner_next(&scanner), next; token.type != TOKEN_END; token = next) {
        next = scanner_next(&scanner);
        if (token.type != TOKEN_IDENTIFIER)
            continue;
        /* In many languages a line end closes a statement. */
        bool is_call = token_is(&scan->lexer, next, "(") && next.offset <= token.offset + token.length + 1 &&
                       scanner.text[next.offset - 1] != scan->lines->line_end;
        add_unless_resolved(scan, token, is_call ? ROLE_REFERENCE | ROLE_CALL : ROLE_REFERENCE, KIND_NONE);
    }
}

void spelling_find(const char *text, size_t size, const Lines *lines, const Facts *facts, Language language,
                   GArray *hits)
{
    g_autoptr(GHashTable) parameters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    Scan scan = {.keywords = keywords_of(language),
                 .lines = lines,
                 .facts = facts,
                 .parameters = parameters,
                 .word = word,
                 .hits = hits};
    lexer_init(&scan.lexer, text, size, 0);
    if (language > LANGUAGE_CXX)
        scan_other_language(&scan, language);
    else if (language != LANGUAGE_OTHER)
        scan_c(&scan);
}
