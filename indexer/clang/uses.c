#include "indexer/clang/uses.h"

#include "indexer/clang/access.h"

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
    Use use = {.name = macro_name(lister->lexer.text + word.offset, word.length),
               .at = spot_of(lister->file, word.offset),
               .flags = flags};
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

static void list_file(Lister *lister)
{
    Lexer *lexer = &lister->lexer;
    char before = '\0';
    for (Token token = lexer_next_code(lexer); token.type != TOKEN_END;) {
        if (token.type == TOKEN_DIRECTIVE)
            list_directive(lister);
        Token next = lexer_next_code(lexer);
        if (token.type == TOKEN_IDENTIFIER) {
            char after = token_sign(lexer, next);
            bool is_resolved_here = is_resolved(lister->file, token.offset);
            /* A whole argument may be called by the macro that gets it, unless the parse shows that it was not. */
            bool is_passed = (before == '(' || before == ',') && (after == ')' || after == ',') && !is_resolved_here;
            uint32_t flags = after == '(' || is_passed ? USE_CALLED : 0;
            if (in_project(lister->file) && after != '(' && is_upper_case(lexer->text + token.offset, token.length))
                flags |= is_resolved_here ? USE_CONSTANT : USE_CONSTANT | USE_INERT;
            add_use(lister, token, flags);
        }
        before = token_sign(lexer, token);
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

static uint64_t hash_shape(uint64_t shape, CXType type)
{
    type = clang_getCanonicalType(without_reference(type));
    if (type.kind == CXType_Pointer || is_array_type(type))
        return hash_shape(hash_number(shape, CXType_Pointer),
                          is_array_type(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type));
    if (type.kind != CXType_Record && type.kind != CXType_Enum)
        return hash_number(shape, type.kind);
    g_auto(CXString) name = clang_getCursorSpelling(clang_getTypeDeclaration(type));
    return hash_string(shape, cx_text(name));
}

uint32_t parameter_shape(CXCursor function)
{
    if (function.kind != CXCursor_FunctionDecl)
        return 0;
    CXType type = canonical_type_of(function);
    uint64_t shape = 0;
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        shape = hash_shape(shape, clang_getArgType(type, i));
    return (uint32_t)shape | 1;
}

uint32_t parameter_head(CXCursor function)
{
    CXType type = canonical_type_of(function);
    if (clang_getNumArgTypes(type) < 1)
        return 0;
    CXCursor class = clang_getTypeDeclaration(clang_getCanonicalType(without_reference(clang_getArgType(type, 0))));
    if (!is_record_kind(class.kind))
        return 0;
    g_auto(CXString) name = clang_getCursorSpelling(class);
    return (uint32_t)hash_string(0, cx_text(name)) | 1;
}

static enum CXChildVisitResult find_written(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *written)
{
    *(CXCursor *)written = cursor;
    enum CXCursorKind called = cursor.kind == CXCursor_CallExpr ? clang_getCursorReferenced(cursor).kind : 0;
    bool converts = called == CXCursor_Constructor || called == CXCursor_ConversionFunction;
    return cursor.kind == CXCursor_UnexposedExpr || converts ? CXChildVisit_Recurse : CXChildVisit_Break;
}

/* Of the arguments as they were before any conversion. */
static uint32_t argument_shape(CXCursor call)
{
    uint64_t shape = 0;
    for (int i = 0; i < clang_Cursor_getNumArguments(call); i++) {
        CXCursor argument = clang_Cursor_getArgument(call, i);
        if (find_written(argument, call, &argument) == CXChildVisit_Recurse)
            clang_visitChildren(argument, find_written, &argument);
        shape = hash_shape(shape, clang_getCursorType(argument));
    }
    return (uint32_t)shape | 1;
}

static void note(const Frame *frame, CXCursor function, const Symbol *symbol, Use use)
{
    Translation *translation = frame->walk->translation;
    uint32_t offset, declared_offset;
    const File *file = file_of(translation, clang_getCursorLocation(frame->cursor), &offset);
    const File *declared = file_of(translation, clang_getCursorLocation(function), &declared_offset);
    const char *name = symbol->description.name;
    if (!in_project(file) || file->entries == 0)
        return;
    translation_rely(translation, spot_of(file, offset), spot_of(declared, declared_offset));
    use.name = declaration_name(name, strlen(name));
    use.scope = symbol->description.parent;
    use.at = spot_of(file, offset);
    use.flags |= USE_FUNCTION;
    if (!g_str_has_prefix(name, "operator"))
        g_array_append_val(translation->trace->uses, use);
}

void note_function_use(const Frame *frame, CXCursor function, const Symbol *symbol, bool is_call)
{
    const Frame *call = frame->parent;
    while (is_wrapper(call))
        call = call->parent;
    Use use = {.chosen = symbol->description.id,
               .flags = clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)) ? 0 : USE_TEMPLATE};
    if (is_call && call->cursor.kind == CXCursor_CallExpr) {
        uint32_t shape = argument_shape(call->cursor);
        use.shape = shape == parameter_shape(function) ? shape : 0;
        use.head = parameter_head(function);
    }
    note(frame, function, symbol, use);
}

void note_only_candidate(const Frame *frame, CXCursor function, const Symbol *symbol)
{
    note(frame, function, symbol, (Use){0});
}
