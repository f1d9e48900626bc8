#include "indexer/clang/attributes.h"

#include "indexer/clang/describe.h"
#include "indexer/clang/names.h"

#define MAX_ARGUMENT_TOKENS 64

/* The loader, the linker or assembly uses what has one of these. */
static const char *const keeping[] = {"used",  "retain", "constructor", "destructor", "section",
                                      "alias", "ifunc",  "interrupt",   "dllexport",  NULL};

/* Attributes whose arguments name things, with the roles of those names. */
static const struct {
    const char *pattern;
    uint32_t roles;
} naming[] = {
    {"cleanup", ROLE_CALL}, {"alias", ROLE_ADDRESS}, {"weakref", ROLE_ADDRESS},
    {"ifunc", ROLE_CALL},   {"aligned", 0},          {"alignas", 0},
    {"Alignas", 0},         {"counted_by*", 0},      {"sized_by*", 0},
    {"*guarded_by", 0},     {"acquired_*", 0},       {"*_capability", 0},
    {"*lock_function", 0},  {"*locks_required", 0},  {"locks_excluded", 0},
    {"lock_returned", 0},   {"assert_*_lock", 0},    {"enable_if", 0},
    {"diagnose_if", 0},
};

/* The name without its scope and underscores: `cleanup` for `gnu::__cleanup__`. */
static char *attribute_name(Place place)
{
    Lexer lexer = place_lexer(place);
    Token name = lexer_next_code(&lexer);
    if (token_is(&lexer, lexer_next_code(&lexer), ":") && token_is(&lexer, lexer_next_code(&lexer), ":"))
        name = lexer_next_code(&lexer);
    const char *start = lexer.text + name.offset, *end = start + name.length;
    while (start < end && *start == '_')
        start++;
    while (end > start && end[-1] == '_')
        end--;
    return g_strndup(start, end - start);
}

/* Goes through the first parentheses after the lexer's position; `spelled` gets each identifier or string's content. */
static GArray *argument_words(Lexer *lexer)
{
    GArray *words = g_array_new(false, false, sizeof(Token));
    int depth = 0;
    for (int i = 0; i < MAX_ARGUMENT_TOKENS; i++) {
        Token token = lexer_next_code(lexer);
        bool is_name = token.type == TOKEN_IDENTIFIER || token_is(lexer, token, ":");
        depth += token_is(lexer, token, "(") - token_is(lexer, token, ")");
        if (depth <= 0 && !(is_name && (i == 0 || !token.length || words->len == 0) && i < 4))
            break;
        if (token.type == TOKEN_STRING && token.length > 2)
            token = (Token){TOKEN_IDENTIFIER, token.offset + 1, token.length - 2};
        if (depth > 0 && token.type == TOKEN_IDENTIFIER)
            g_array_append_val(words, token);
    }
    return words;
}

static bool find_word(File *file, uint32_t start, const char *name, uint32_t *offset)
{
    Lexer lexer = source_lexer(file->source, start);
    g_autoptr(GArray) words = argument_words(&lexer);
    for (guint i = 0; i < words->len; i++) {
        if (token_is(&lexer, g_array_index(words, Token, i), name)) {
            *offset = g_array_index(words, Token, i).offset;
            return true;
        }
    }
    return false;
}

/* The name is written in the attribute or in the arguments of the macro that makes it, or it is in that macro's body.
 */
static Place place_of_argument(Place attribute, const char *name)
{
    uint32_t offset;
    if (find_word(attribute.file, attribute.offset, name, &offset))
        return place_written(attribute.file, offset);
    Place place = {.file = attribute.file, .offset = attribute.offset, .is_expanded = true};
    if (attribute.spelling_file &&
        find_word(attribute.spelling_file, attribute.spelling_offset, name, &place.spelling_offset))
        place.spelling_file = attribute.spelling_file;
    return place;
}

/* The printed declaration has the arguments as the compiler saw them, with all macros expanded. */
static void add_arguments(const Frame *frame, Place attribute, const char *pattern, uint32_t roles)
{
    Walk *walk = frame->walk;
    g_autofree char *printed = print_with_attributes(frame->parent->cursor);
    Lexer lexer;
    lexer_init(&lexer, printed, strlen(printed), 0);
    for (Token token; (token = lexer_next_code(&lexer)).type != TOKEN_END;) {
        g_autofree char *word = g_strndup(printed + token.offset, token.length);
        if (token.type != TOKEN_IDENTIFIER || !g_pattern_match_simple(pattern, word + strspn(word, "_")))
            continue;
        g_autoptr(GArray) words = argument_words(&lexer);
        for (guint i = 0; i < words->len; i++) {
            Token argument = g_array_index(words, Token, i);
            const char *name =
                g_string_chunk_insert_len(walk->translation->strings, printed + argument.offset, argument.length);
            PendingName pending = {name,
                                   place_of_argument(attribute, name),
                                   ROLE_REFERENCE | roles,
                                   walk->enclosing,
                                   frame->parent->cursor,
                                   roles ? NULL : symbols_find_local(walk->translation, name)};
            g_array_append_val(walk->pending_names, pending);
        }
    }
}

void record_attribute(const Frame *frame)
{
    Translation *translation = frame->walk->translation;
    if (frame->walk->is_instantiation || !clang_isDeclaration(frame->parent->cursor.kind))
        return;
    Place place = place_of(translation, clang_getCursorLocation(frame->cursor));
    /* An attribute of an earlier declaration shows again on the later ones. */
    if (!in_project(place.file) ||
        place.file != file_of(translation, clang_getCursorLocation(frame->parent->cursor), NULL))
        return;
    g_autofree char *name = attribute_name(place);
    if (frame->parent->symbol && g_strv_contains(keeping, name))
        record_kept(translation, frame->parent->symbol);
    for (size_t i = 0; i < G_N_ELEMENTS(naming); i++)
        if (g_pattern_match_simple(naming[i].pattern, name))
            add_arguments(frame, place, naming[i].pattern, naming[i].roles);
}

void record_pending_names(const Walk *walk)
{
    for (guint i = 0; i < walk->pending_names->len; i++) {
        const PendingName *pending = &g_array_index(walk->pending_names, PendingName, i);
        Symbol *symbol = pending->local ? pending->local
                                        : names_look_up(walk->translation, pending->declaration, pending->name,
                                                        pending->roles != ROLE_REFERENCE);
        record_occurrence(walk->translation, pending->place, symbol, pending->roles, pending->enclosing);
    }
}
