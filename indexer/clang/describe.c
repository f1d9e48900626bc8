#include "indexer/clang/describe.h"

#define MAX_TEXT_BYTES 1000

static CXPrintingPolicy policy_for(CXCursor declaration, bool has_attributes)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, false);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, !has_attributes);
    return policy;
}

char *print_with_attributes(CXCursor declaration)
{
    CXPrintingPolicy policy = policy_for(declaration, true);
    g_auto(CXString) text = clang_getCursorPrettyPrinted(declaration, policy);
    clang_PrintingPolicy_dispose(policy);
    return g_strdup(cx_text(text));
}

/* Keeps the text as one line of valid UTF-8, without the empty braces that stand for a type's members. */
static const char *keep(Translation *translation, CXString printed, CXCursor declaration)
{
    const char *text = cx_text(printed);
    size_t length = strnlen(text, MAX_TEXT_BYTES);
    g_autofree char *line = g_strdelimit(g_utf8_make_valid(text, (gssize)length), "\n", ' ');
    clang_disposeString(printed);
    char *brace = strrchr(line, '{');
    if (brace && brace > line && (g_str_equal(brace, "{}") || g_str_equal(brace, "{ }")))
        *brace = '\0';
    g_autoptr(GString) kept = g_string_new(g_strchomp(line));
    /* Clang works out whether these throw only in a unit that uses them. */
    if (declaration.kind == CXCursor_Destructor || clang_CXXMethod_isDefaulted(declaration)) {
        g_string_replace(kept, " noexcept(false)", "", 1);
        if (!strstr(kept->str, " noexcept("))
            g_string_replace(kept, " noexcept", "", 1);
    }
    return g_string_chunk_insert(translation->strings, kept->str);
}

/* A field of an anonymous member counts from the start of the record that shows it. */
static long long offset_of(CXCursor field, const char *name)
{
    CXCursor record = clang_getCursorSemanticParent(field);
    if (!clang_Cursor_isAnonymousRecordDecl(record))
        return clang_Cursor_getOffsetOfField(field);
    while (clang_Cursor_isAnonymousRecordDecl(record) && is_record_kind(clang_getCursorSemanticParent(record).kind))
        record = clang_getCursorSemanticParent(record);
    return clang_Type_getOffsetOf(clang_getCursorType(record), name);
}

static void add_layout(SymbolDescription *description, CXCursor declaration)
{
    CXType type = clang_getCursorType(declaration);
    bool is_field = description->kind == KIND_FIELD;
    /* Whether a type is complete can depend on what a unit includes later, unless it is being defined here. */
    bool is_record = kind_is(description->kind, KINDS_RECORD) && clang_isCursorDefinition(declaration);
    bool names_record =
        description->kind == KIND_TYPEDEF && is_unnamed_tag(clang_getTypeDeclaration(clang_getCanonicalType(type)));
    if (clang_isInvalidDeclaration(declaration) || !(is_field || is_record || names_record))
        return;
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    bool is_reference = kind == CXType_LValueReference || kind == CXType_RValueReference;
    description->size = is_reference ? -1 : MAX(clang_Type_getSizeOf(type), -1);
    long long offset = is_field ? offset_of(declaration, description->name) : -1;
    description->offset = offset >= 0 && offset <= INT32_MAX ? (int32_t)offset : -1;
}

SymbolDescription describe(Translation *translation, const Symbol *symbol, CXCursor declaration)
{
    SymbolDescription description = symbol->description;
    if (!clang_isDeclaration(declaration.kind))
        return description;
    if (declaration.kind == CXCursor_Namespace) {
        g_autofree char *signature = g_strconcat("namespace ", description.name, NULL);
        description.signature = g_string_chunk_insert(translation->strings, signature);
        return description;
    }
    description.kind = description.kind == KIND_TYPEDEF ? KIND_TYPEDEF : kind_of(declaration);
    CXPrintingPolicy policy = policy_for(declaration, false);
    description.signature = keep(translation, clang_getCursorPrettyPrinted(declaration, policy), declaration);
    if (!kind_is(description.kind, KINDS_RECORD | KIND_BIT(KIND_ENUM) | KIND_BIT(KIND_TEMPLATE_PARAMETER))) {
        CXType type = description.kind == KIND_TYPEDEF ? clang_getTypedefDeclUnderlyingType(declaration)
                                                       : clang_getCursorType(declaration);
        if (type.kind != CXType_Invalid)
            description.type = keep(translation, clang_getTypePrettyPrinted(type, policy), declaration);
    }
    clang_PrintingPolicy_dispose(policy);
    if (!(description.flags & SYMBOL_EXTERNAL))
        add_layout(&description, declaration);
    return description;
}

SymbolDescription describe_macro(Translation *translation, const Symbol *symbol, Spot name)
{
    const File *file = translation->files->pdata[name.file];
    const Define *define = file ? directives_find_define(source_directives(file->source), name.offset) : NULL;
    g_autoptr(GString) head = g_string_append(g_string_new("#define "), symbol->description.name);
    if (define && define->is_function_like) {
        Lexer lexer = source_lexer(file->source, define->name.offset + define->name.length);
        for (Token token; (token = lexer_next_code(&lexer)).offset < define->body && token.type != TOKEN_END;) {
            g_string_append_len(head, lexer.text + token.offset, token.length);
            if (token_is(&lexer, token, ","))
                g_string_append_c(head, ' ');
        }
    }
    g_autofree char *signature = g_utf8_make_valid(head->str, (gssize)head->len);
    SymbolDescription description = symbol->description;
    description.signature = g_string_chunk_insert(translation->strings, signature);
    return description;
}
