#include "indexer/clang/passed_macros.h"

#include "indexer/clang/mentions.h"
#include "indexer/clang/record.h"

/* How often an argument is followed from one macro into another. */
#define MAX_HANDOVERS 6

typedef struct {
    const Trace *trace;
    const Definition *definition; /* NULL for none */
} Macro;

/* The function-like macro that the name had become by that time in the parse. */
static Macro callable_macro(const Translation *translation, uint64_t name, uint32_t sequence)
{
    Macro latest = {0};
    const Definition *definition;
    for (Matches m = trace_find(translation->trace, definitions, name); (definition = matches_next(&m));) {
        if (definition->kind != KIND_MACRO || (m.trace == translation->trace && definition->sequence > sequence))
            continue;
        if (!latest.definition || (m.trace == latest.trace && definition->sequence > latest.definition->sequence))
            latest = (Macro){m.trace, definition};
    }
    bool is_callable = latest.definition && latest.definition->type == DEFINES_FUNCTION_MACRO &&
                       !trace_is_prelude(latest.trace, latest.definition->at.file);
    return is_callable ? latest : (Macro){0};
}

/* Steps through those arguments of a call that are a single identifier. */
typedef struct {
    Lexer lexer;
    bool is_open;
    int index;
    Token word;
} Arguments;

/* The lexer stands just after the macro's name. */
static Arguments arguments_after(Lexer lexer)
{
    lexer.at_line_start = false;
    bool is_open = token_is(&lexer, lexer_next_code(&lexer), "(");
    return (Arguments){lexer, is_open, -1, {0}};
}

static bool next_word(Arguments *arguments)
{
    while (arguments->is_open) {
        arguments->index++;
        int tokens = 0;
        for (int depth = 0;; tokens++) {
            Token token = lexer_next_code(&arguments->lexer);
            char sign = token_sign(&arguments->lexer, token);
            depth += (sign == '(') - (sign == ')');
            arguments->is_open = depth >= 0 && token.type != TOKEN_END;
            if (!arguments->is_open || (depth == 0 && sign == ','))
                break;
            arguments->word = token;
        }
        if (tokens == 1 && arguments->word.type == TOKEN_IDENTIFIER)
            return true;
    }
    return false;
}

static uint64_t name_of(const Lexer *lexer, Token word)
{
    return macro_name(lexer->text + word.offset, word.length);
}

/* Whether the macro calls that argument, itself or through another, rather than only paste, quote or drop it. */
static bool calls_argument(Translation *translation, Macro macro, int index, uint32_t sequence, int handovers)
{
    File *file = macro.definition ? translation->files->pdata[macro.definition->at.file] : NULL;
    const Define *define =
        file ? directives_find_define(source_directives(file->source), macro.definition->at.offset) : NULL;
    if (!define || handovers > MAX_HANDOVERS)
        return false;
    Lexer lexer;
    lexer_init(&lexer, file->source->text, define->end, define->name.offset + define->name.length);
    Arguments parameters = arguments_after(lexer);
    uint64_t parameter = 0;
    while (next_word(&parameters))
        parameter = parameters.index == index ? name_of(&lexer, parameters.word) : parameter;

    lexer = parameters.lexer;
    for (Token token, before = {0}; parameter && (token = lexer_next_code(&lexer)).type != TOKEN_END; before = token) {
        Arguments arguments = arguments_after(lexer);
        if (token.type != TOKEN_IDENTIFIER || !arguments.is_open || token_is(&lexer, before, "#"))
            continue;
        if (name_of(&lexer, token) == parameter)
            return true;
        while (next_word(&arguments))
            if (name_of(&lexer, arguments.word) == parameter &&
                calls_argument(translation, callable_macro(translation, name_of(&lexer, token), sequence),
                               arguments.index, sequence, handovers + 1))
                return true;
    }
    return false;
}

void record_passed_macros(Translation *translation)
{
    for (guint i = 0; i < translation->expansions->len; i++) {
        const Expansion *expansion = &g_array_index(translation->expansions, Expansion, i);
        File *file = expansion->file;
        Arguments arguments =
            arguments_after(source_lexer(file->source, expansion->name.offset + expansion->name.length));
        while (next_word(&arguments)) {
            if (is_resolved(file, arguments.word.offset))
                continue;
            Macro passed = callable_macro(translation, name_of(&arguments.lexer, arguments.word), expansion->sequence);
            if (passed.definition &&
                calls_argument(translation, callable_macro(translation, expansion->name.name, expansion->sequence),
                               arguments.index, expansion->sequence, 0))
                record_mention(translation, file,
                               (Span){arguments.word.offset, arguments.word.offset + arguments.word.length},
                               passed.trace, passed.definition);
        }
    }
}
