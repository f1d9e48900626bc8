#include "indexer/clang/attributes.h"

#include "indexer/clang/describe.h"
#include "indexer/clang/names.h"

#define MAX_ARGUMENT_TOKENS 64

/* The loader, the linker or assembly uses what has one of these. */
static const char *const keeping[] = {"used",  "retain", "constructor", "destructor", "section",
                                      "alias", "ifunc",  "interrupt",   "dllexport",  NULL};

/* These name a function, ... */
static const char *const calling[] = {"cleanup", "ifunc", NULL};
static const char *const aliasing[] = {"alias", "weakref", NULL};
/* ... and those that end so name variables, fields or types. */
static const char *const object_endings[] = {
    "aligned",        "lignas",         "_by",           "_or_null",        "_capability",   "lock_function",
    "locks_required", "locks_excluded", "lock_returned", "acquired_before", "acquired_after"};

/* The name without its scope and underscores: `cleanup` for `gnu::__cleanup__`. */
static char *attribute_name(Place place)
{
    Lexer lexer = place_lexer(place);
    Token name = lexer_next_code(&lexer);
    for (Token next = lexer_next_code(&lexer); token_is(&lexer, next, ":"); name = next)
        next = lexer_next_code(&lexer);
    const char *start = lexer.text + name.offset, *end = start + name.length;
    while (start < end && *start == '_')
        start++;
    while (end > start && end[-1] == '_')
        end--;
    return g_strndup(start, end - start);
}

/* The identifiers, and the contents of strings, in the parentheses after a name such as `gnu::cleanup`. A member, as in
 * `queue->lock`, is left out: no scope says which it is. */
static GArray *argument_words(Lexer *lexer)
{
    GArray *words = g_array_new(false, false, sizeof(Token));
    Token token = lexer_next_code(lexer);
    for (bool wants_name = true; token_is(lexer, token, ":") || (wants_name && token.type == TOKEN_IDENTIFIER);) {
        wants_name = token.type != TOKEN_IDENTIFIER;
        token = lexer_next_code(lexer);
    }
    for (int depth = token_is(lexer, token, "("), count = 0; depth > 0 && count < MAX_ARGUMENT_TOKENS; count++) {
        const char *before = lexer->text + token.offset + token.length - 1;
        bool is_member = *before == '.' || (*before == '>' && before[-1] == '-');
        token = lexer_next_code(lexer);
        depth += token_is(lexer, token, "(") - token_is(lexer, token, ")");
        if (token.type == TOKEN_STRING && token.length > 2)
            token = (Token){TOKEN_IDENTIFIER, token.offset + 1, token.length - 2};
        if (token.type == TOKEN_IDENTIFIER && !is_member)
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

static void add_pending(const Frame *frame, Place attribute, Lexer *lexer, uint32_t roles)
{
    Walk *walk = frame->walk;
    g_autoptr(GArray) words = argument_words(lexer);
    for (guint i = 0; i < words->len; i++) {
        Token word = g_array_index(words, Token, i);
        const char *name =
            g_string_chunk_insert_len(walk->translation->strings, lexer->text + word.offset, word.length);
        PendingName pending = {name,
                               roles & ROLE_CALL ? KINDS_FUNCTION : UINT32_MAX,
                               place_of_argument(attribute, name),
                               ROLE_REFERENCE | roles,
                               walk->enclosing,
                               frame->parent->cursor,
                               roles ? NULL : symbols_find_local(walk->translation, name)};
        g_array_append_val(walk->pending_names, pending);
    }
}

/* A function's name may be pasted together, so it is taken from the printed declaration, where macros are expanded. */
static void add_function(const Frame *frame, Place attribute, const char *name, uint32_t roles)
{
    g_autofree char *printed = print_with_attributes(frame->parent->cursor);
    Lexer lexer;
    lexer_init(&lexer, printed, strlen(printed), 0);
    for (Token token; (token = lexer_next_code(&lexer)).type != TOKEN_END;)
        if (token_is(&lexer, token, name))
            add_pending(frame, attribute, &lexer, roles);
}

static bool names_objects(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(object_endings); i++)
        if (g_str_has_suffix(name, object_endings[i]))
            return true;
    return false;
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
    if (g_strv_contains(calling, name) || g_strv_contains(aliasing, name)) {
        add_function(frame, place, name, g_strv_contains(calling, name) ? ROLE_CALL : ROLE_ADDRESS);
    } else if (names_objects(name)) {
        Lexer lexer = source_lexer(place.file->source, place.offset);
        add_pending(frame, place, &lexer, 0);
    }
}
