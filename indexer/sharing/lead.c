#include "indexer/sharing/lead.h"

#include "common/decoding.h"
#include "indexer/sharing/directives.h"

char *include_line(const char *includer, const char *name, bool is_angled)
{
    if (is_angled)
        return g_strdup_printf("#include <%s>\n", name);
    g_autofree char *directory = g_path_get_dirname(includer);
    g_autofree char *sibling = g_build_filename(directory, name, NULL);
    return g_strdup_printf("#include \"%s\"\n", g_file_test(sibling, G_FILE_TEST_IS_REGULAR) ? sibling : name);
}

static void lead_macro_clear(void *element)
{
    LeadMacro *macro = element;
    g_free(macro->text);
    g_free(macro->stand_in);
    g_array_unref(macro->mentions);
}

static bool makes_a_string(const Lead *lead, const Lexer *lexer, Token token)
{
    const char *text = lexer->text + token.offset;
    if (token.type == TOKEN_STRING) {
        /* A string that ends like a file name may be the operand of an #include. */
        const char *dot = memrchr(text, '.', token.length);
        return *text == '"' && !(dot && g_ascii_isalpha(dot[1]) && text + token.length - dot <= (int)strlen(".hpp\""));
    }
    for (guint i = lead->macros->len; token.type == TOKEN_IDENTIFIER && i-- > 0;) {
        const LeadMacro *macro = &g_array_index(lead->macros, LeadMacro, i);
        if (macro->name == macro_name(text, token.length))
            return macro->stand_in != NULL;
    }
    return false;
}

static bool is_among(const GArray *names, uint64_t name)
{
    for (guint i = 0; i < names->len; i++)
        if (g_array_index(names, uint64_t, i) == name)
            return true;
    return false;
}

/* What a macro such as `pr_fmt(fmt) "net: " fmt` says differs from unit to unit and resolves no name, so one stand-in
 * serves all: the body with its parameters alone, after an empty string. NULL for any other macro. */
static char *stand_in_body(const Lead *lead, const char *text, const Define *define, const GArray *mentions)
{
    g_autoptr(GString) body = g_string_new("\"\"");
    bool has_string = false;
    Lexer lexer;
    lexer_init(&lexer, text, define->end, define->body);
    for (Token token; (token = lexer_next_code(&lexer)).type != TOKEN_END;) {
        if (makes_a_string(lead, &lexer, token))
            has_string = true;
        else if (token.type == TOKEN_IDENTIFIER && !is_among(mentions, macro_name(text + token.offset, token.length)))
            g_string_append_printf(body, " %.*s", (int)token.length, text + token.offset);
        else if (!token_is(&lexer, token, ",") && !token_is(&lexer, token, "__func__"))
            return NULL;
    }
    return has_string ? g_string_free(g_steal_pointer(&body), false) : NULL;
}

/* `option` is the -D that the directive stands for, or NULL. */
static void add_macro(Lead *lead, const char *directive, size_t size, const char *option)
{
    g_autoptr(Directives) directives = directives_scan(directive, size);
    if (directives->defines->len == 0)
        return;
    const Define *define = &g_array_index(directives->defines, Define, 0);
    LeadMacro macro = {
        .name = define->name.name,
        .text = option ? g_strdup(option) : g_strdup_printf("%.*s\n", (int)size, directive),
        .mentions = g_array_new(false, false, sizeof(uint64_t)),
        .includes_before = lead->includes->len,
        .is_option = option != NULL,
    };
    for (guint i = 0; i < define->word_count; i++)
        g_array_append_val(macro.mentions, g_array_index(directives->body_words, Word, i).name);
    g_autofree char *body = stand_in_body(lead, directive, define, macro.mentions);
    if (body)
        macro.stand_in =
            g_strdup_printf(option ? "-D%.*s=%s" : "#define %.*s %s\n", (int)(define->body - define->name.offset),
                            directive + define->name.offset, body);
    g_array_append_val(lead->macros, macro);
}

static bool is_undefined_too(char *const *arguments, const char *define)
{
    size_t length = strcspn(define + 2, "=(");
    for (; *arguments; arguments++)
        if (g_str_has_prefix(*arguments, "-U") && strlen(*arguments + 2) == length &&
            memcmp(*arguments + 2, define + 2, length) == 0)
            return true;
    return false;
}

static void read_arguments(Lead *lead, char **arguments)
{
    for (char **argument = arguments; *argument; argument++) {
        bool is_define = g_str_has_prefix(*argument, "-D");
        if ((g_str_equal(*argument, "-include") || g_str_equal(*argument, "-imacros")) && argument[1]) {
            g_ptr_array_add(lead->forced, *argument++);
            g_ptr_array_add(lead->forced, *argument);
        } else if (g_str_has_prefix(*argument, "-U") || (is_define && is_undefined_too(arguments, *argument))) {
            g_ptr_array_add(lead->forced, *argument);
        } else if (is_define) {
            g_autofree char *directive = g_strconcat("#define ", *argument + 2, NULL);
            char *equals = strchr(directive, '=');
            if (equals)
                *equals = ' ';
            add_macro(lead, directive, strlen(directive), *argument);
        } else {
            g_ptr_array_add(lead->flags, *argument);
        }
    }
}

static void read_source(Lead *lead, const char *path, const char *text, size_t size)
{
    int depth = 0;
    Lexer lexer;
    lexer_init(&lexer, text, size, 0);
    for (Token start; (start = lexer_next_code(&lexer)).type == TOKEN_DIRECTIVE;) {
        Token name = lexer_next_code(&lexer);
        Token operand = name.type == TOKEN_DIRECTIVE_END ? name : lexer_next_code(&lexer);
        Token end = directive_skip(&lexer, operand);
        if (token_is(&lexer, name, "if") || token_is(&lexer, name, "ifdef") || token_is(&lexer, name, "ifndef")) {
            depth++;
        } else if (token_is(&lexer, name, "endif")) {
            depth--;
        } else if (depth == 0 && token_is(&lexer, name, "define")) {
            add_macro(lead, text + start.offset, end.offset - start.offset, NULL);
        } else if (depth == 0 && token_is(&lexer, name, "include") && operand.type == TOKEN_STRING) {
            g_autofree char *header = g_strndup(text + operand.offset + 1, operand.length - 2);
            g_ptr_array_add(lead->includes, include_line(path, header, text[operand.offset] == '<'));
        } else if (token_is(&lexer, name, "pragma") && token_is(&lexer, operand, "pack")) {
            return; /* it changes what the headers after it declare */
        }
    }
}

void lead_init(Lead *lead, const Command *command, const char *encoding)
{
    *lead = (Lead){
        .flags = g_ptr_array_new(),
        .forced = g_ptr_array_new(),
        .macros = g_array_new(false, false, sizeof(LeadMacro)),
        .includes = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(lead->macros, lead_macro_clear);
    read_arguments(lead, command->arguments);

    g_autofree char *text = read_text(command->file, encoding, &lead->source_size, NULL);
    if (text)
        read_source(lead, command->file, text, lead->source_size);
}

void lead_release(Lead *lead)
{
    g_ptr_array_unref(lead->flags);
    g_ptr_array_unref(lead->forced);
    g_array_unref(lead->macros);
    g_ptr_array_unref(lead->includes);
}
