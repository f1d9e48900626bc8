#include "indexer/clang/uses.h"

#include "indexer/clang/record.h"

typedef struct {
    Trace *trace;
    File *file;
    Lexer lexer;
    GHashTable *listed; /* since the last include */
} Lister;

static void add_use(const Lister *lister, Token word, uint32_t flags)
{
    if (file_is_inactive(lister->file, word.offset))
        return;
    Use use = {macro_name(lister->lexer.text + word.offset, word.length), 0, spot_of(lister->file, word.offset), flags};
    if ((flags & USE_INERT) || g_hash_table_add(lister->listed, GSIZE_TO_POINTER(use.name + flags)))
        g_array_append_val(lister->trace->uses, use);
}

static void list_directive(Lister *lister)
{
    Lexer *lexer = &lister->lexer;
    Token name = lexer_next_code(lexer), token = name;
    if (token_is(lexer, name, "include") || token_is(lexer, name, "include_next"))
        g_hash_table_remove_all(lister->listed);
    bool only_names = token_is(lexer, name, "define") || token_is(lexer, name, "undef") ||
                      token_is(lexer, name, "ifdef") || token_is(lexer, name, "ifndef");
    for (bool is_asked = only_names; token.type != TOKEN_DIRECTIVE_END;) {
        token = lexer_next_code(lexer);
        if (token.type != TOKEN_IDENTIFIER)
            continue;
        bool asks = token_is(lexer, token, "defined");
        if (!asks)
            add_use(lister, token, is_asked ? USE_TESTED : USE_CALLED);
        if (only_names)
            token = directive_skip(lexer, token);
        is_asked = asks;
    }
}

static bool is_upper_case(const char *text, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++)
        if (g_ascii_islower(text[i]))
            return false;
    return length > 2; /* a template parameter could be shorter */
}

static char sign(const Lexer *lexer, Token token)
{
    return token.type == TOKEN_PUNCTUATION ? lexer->text[token.offset] : '\0';
}

static void list_file(Lister *lister)
{
    Lexer *lexer = &lister->lexer;
    char before = '\0';
    for (Token token = lexer_next_code(lexer); token.type != TOKEN_END;) {
        if (token.type == TOKEN_DIRECTIVE)
            list_directive(lister);
        Token next = lexer_next_code(lexer);
        if (token.type == TOKEN_IDENTIFIER) {
            char after = sign(lexer, next);
            bool is_resolved_here = is_resolved(lister->file, token.offset);
            /* A whole argument may be called by the macro that gets it, unless the parse shows that it was not. */
            bool is_passed = (before == '(' || before == ',') && (after == ')' || after == ',') && !is_resolved_here;
            uint32_t flags = after == '(' || is_passed ? USE_CALLED : 0;
            if (in_project(lister->file) && after != '(' && is_upper_case(lexer->text + token.offset, token.length))
                flags |= is_resolved_here ? USE_CONSTANT : USE_CONSTANT | USE_INERT;
            add_use(lister, token, flags);
        }
        before = sign(lexer, token);
        token = next;
    }
}

void collect_uses(Translation *translation)
{
    for (guint number = 1; number < translation->files->len; number++) {
        File *file = translation->files->pdata[number];
        if (file->entries == 0 || trace_is_prelude(translation->trace, number))
            continue;
        g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
        list_file(&(Lister){translation->trace, file, source_lexer(file->source, 0), listed});
    }
}
