#include "indexer/clang/symbols.h"

#include "indexer/clang/overloads.h"

/* Names that can stand side by side in one scope. The numbers go into ids. */
typedef enum {
    SPACE_TAG = 1,
    SPACE_TYPEDEF,
    SPACE_FUNCTION,
    SPACE_VALUE,
    SPACE_NAMESPACE,
    SPACE_MACRO,
    SPACE_LOCAL,
} NameSpace;

typedef struct {
    Symbol *latest;
    guint count;
} Namesakes;

struct Symbols {
    GPtrArray *all;
    GHashTable *by_cursor, *by_id;
    Symbol *owner;
    GHashTable *namesakes; /* hash of owner and name -> Namesakes */
};

Symbols *symbols_new(void)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){g_ptr_array_new_with_free_func(g_free), cursor_table_new(NULL), g_hash_table_new(NULL, NULL),
                         NULL, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    g_ptr_array_unref(symbols->all);
    g_hash_table_unref(symbols->by_cursor);
    g_hash_table_unref(symbols->by_id);
    g_hash_table_unref(symbols->namesakes);
    g_free(symbols);
}

static uint64_t name_id(const Symbol *scope, NameSpace space, const char *name)
{
    return hash_string((scope ? scope->description.id : 0) + space, name);
}

uint64_t macro_id(const char *name, const File *file)
{
    uint64_t id = name_id(NULL, SPACE_MACRO, name);
    return in_project(file) ? hash_number(id, file->source->id) : id;
}

static Symbol *symbol_new(Translation *translation, CXCursor cursor, const Symbol *scope, Kind kind, const char *name)
{
    Symbol *symbol = g_new0(Symbol, 1);
    g_ptr_array_add(translation->symbols->all, symbol);
    const Symbol *parent = scope ? scope->named_scope : NULL;
    symbol->cursor = cursor;
    symbol->named_scope = name ? symbol : parent;
    symbol->description = (SymbolDescription){
        .id = scope ? scope->description.id : 0,
        .parent = parent ? parent->description.id : 0,
        .size = -1,
        .offset = -1,
        .kind = kind,
        .flags = scope ? scope->description.flags & SYMBOL_PRIVATE : 0,
    };
    if (name) {
        g_autofree char *qualified = parent ? g_strconcat(parent->description.qualified_name, "::", name, NULL) : NULL;
        const char *stored = g_string_chunk_insert(translation->strings, qualified ? qualified : name);
        symbol->description.qualified_name = stored;
        symbol->description.name = stored + strlen(stored) - strlen(name);
    }
    return symbol;
}

static void make_private(Symbol *symbol, const File *file)
{
    if (in_project(file)) {
        symbol->description.id = hash_number(symbol->description.id, file->source->id);
        symbol->description.flags |= SYMBOL_PRIVATE;
    }
}

static bool is_plain_name(const char *name)
{
    return *name && !strpbrk(name, " :[(<");
}

static Symbol *create_local(Translation *translation, CXCursor cursor, Kind kind, const char *name, const File *file)
{
    Symbols *symbols = translation->symbols;
    const Symbol *owner = symbols->owner;
    if (!is_plain_name(name))
        return NULL;
    Symbol *symbol = symbol_new(translation, cursor, owner, kind, name);
    symbol->description.id = name_id(owner, SPACE_LOCAL, name);
    if (kind != KIND_TEMPLATE_PARAMETER) {
        gpointer key = GSIZE_TO_POINTER(symbol->description.id);
        Namesakes *namesakes = g_hash_table_lookup(symbols->namesakes, key);
        if (!namesakes) {
            namesakes = g_new0(Namesakes, 1);
            g_hash_table_insert(symbols->namesakes, key, namesakes);
        }
        namesakes->latest = symbol;
        symbol->description.id = hash_number(symbol->description.id, namesakes->count++);
    }
    make_private(symbol, file);
    return symbol;
}

/* A lambda's class, its methods and `extern "C"` are no scopes: what they hold belongs to what holds them. */
static const Symbol *scope_of(Translation *translation, CXCursor declaration)
{
    for (CXCursor parent = clang_getCursorSemanticParent(declaration); clang_isDeclaration(parent.kind);
         parent = clang_getCursorSemanticParent(parent)) {
        const Symbol *scope = symbol_of(translation, parent);
        if (scope)
            return scope;
    }
    return NULL;
}

/* `struct {...} rx, tx;` is told from its neighbours by the names that follow it. */
static uint64_t hash_declarators(Translation *translation, CXCursor record, uint64_t id)
{
    Lexer lexer = place_lexer(place_of(translation, clang_getRangeEnd(clang_getCursorExtent(record))));
    lexer.at_line_start = false;
    for (int i = 0; i < 8; i++) {
        Token token = lexer_next_code(&lexer);
        if (token.type == TOKEN_END || token_is(&lexer, token, ";") || token_is(&lexer, token, "="))
            break;
        if (token.type == TOKEN_IDENTIFIER)
            id = hash_bytes(id, lexer.text + token.offset, token.length);
    }
    return id;
}

static Symbol *create_unnamed_tag(Translation *translation, CXCursor cursor, Kind kind, const char *name,
                                  const File *file)
{
    const Symbol *scope = scope_of(translation, cursor);
    if (!clang_Cursor_isAnonymous(cursor) && is_plain_name(name)) {
        /* `typedef struct {...} point;` is known only by its typedef, which therefore holds the fields. */
        Symbol *symbol = symbol_new(translation, cursor, scope, KIND_TYPEDEF, name);
        symbol->description.id = name_id(scope, SPACE_TYPEDEF, name);
        if (file && file->is_source)
            make_private(symbol, file);
        return symbol;
    }
    Symbol *symbol = symbol_new(translation, cursor, scope, kind, NULL);
    if (kind != KIND_ENUM && !clang_Cursor_isAnonymousRecordDecl(cursor)) {
        symbol->description.id = hash_declarators(translation, cursor, symbol->description.id + SPACE_TAG);
        if (!scope)
            make_private(symbol, file);
    }
    return symbol;
}

static Symbol *create_tag(Translation *translation, CXCursor cursor, Kind kind, const char *name, const File *file)
{
    if (is_unnamed_tag(cursor))
        return is_lambda_class(cursor) ? NULL : create_unnamed_tag(translation, cursor, kind, name, file);
    if (!is_plain_name(name))
        return NULL;

    /* A type that a source file only mentions is someone else's, wherever the mention stands. */
    CXCursor definition = file && file->is_source ? clang_getCursorDefinition(cursor) : clang_getNullCursor();
    const File *home = file_of(translation, clang_getCursorLocation(definition), NULL);
    bool is_stray = is_in_function(cursor) && clang_Cursor_isNull(clang_getCursorDefinition(cursor));
    const Symbol *scope = is_stray ? NULL : scope_of(translation, cursor);
    Symbol *symbol = symbol_new(translation, cursor, scope, kind, name);
    symbol->description.id = name_id(scope, SPACE_TAG, name);
    if (home && home->is_source)
        make_private(symbol, home);
    return symbol;
}

/* The name to use instead of clang's `Box<T>` or `operator type-parameter-0-0`, or NULL. */
static char *tidy_function_name(CXCursor function, Kind kind, const char *name)
{
    if (kind == KIND_CONSTRUCTOR || kind == KIND_DESTRUCTOR)
        return g_strndup(name, strcspn(name, "<"));
    if (!strstr(name, "type-parameter-"))
        return NULL;
    g_auto(CXString) type = clang_getTypeSpelling(clang_getCursorResultType(function));
    return g_strconcat("operator ", cx_text(type), NULL);
}

static Symbol *create_function(Translation *translation, CXCursor cursor, Kind kind, const char *name, const File *file)
{
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    if (is_lambda_class(parent) || (kind != KIND_FUNCTION && is_implicit_member(cursor)) || *name == '<')
        return NULL;
    const Symbol *scope = scope_of(translation, cursor);
    g_autofree char *tidy = tidy_function_name(cursor, kind, name);
    name = tidy ? tidy : name;

    bool is_internal = kind == KIND_FUNCTION && clang_getCursorLinkage(cursor) != CXLinkage_External;
    uint64_t overload = overload_key(cursor, translation->is_cxx, is_internal && file && !file->is_source);
    bool is_main = !scope && g_str_equal(name, "main");
    if (is_main || (overload == 0 && !is_internal)) {
        scope = NULL; /* extern "C" knows no namespaces */
        overload = 0;
    }
    Symbol *symbol = symbol_new(translation, cursor, scope, kind, name);
    symbol->description.id = hash_number(name_id(scope, SPACE_FUNCTION, name), overload);
    if (is_internal)
        make_private(symbol, file);
    if (clang_CXXMethod_isVirtual(cursor))
        symbol->description.flags |= SYMBOL_VIRTUAL;
    return symbol;
}

static Symbol *create_other(Translation *translation, CXCursor cursor, Kind kind, const char *name, const File *file)
{
    const Symbol *scope = scope_of(translation, cursor);
    if (kind == KIND_NAMESPACE && !is_plain_name(name)) {
        Symbol *symbol = symbol_new(translation, cursor, scope, kind, NULL);
        symbol->description.id = name_id(scope, SPACE_NAMESPACE, "");
        return symbol;
    }
    if (!is_plain_name(name))
        return NULL;
    if (kind == KIND_VARIABLE && scope && kind_is(scope->description.kind, KINDS_FUNCTION))
        scope = NULL; /* an extern declaration in a block */
    NameSpace space = kind == KIND_NAMESPACE ? SPACE_NAMESPACE : kind == KIND_TYPEDEF ? SPACE_TYPEDEF : SPACE_VALUE;
    Symbol *symbol = symbol_new(translation, cursor, scope, kind, name);
    symbol->description.id = name_id(scope, space, name);

    if (cursor.kind == CXCursor_Namespace) {
        if (clang_Cursor_isInlineNamespace(cursor))
            symbol->named_scope = scope ? scope->named_scope : NULL;
    } else if (cursor.kind == CXCursor_VarDecl) {
        bool is_member = scope && kind_is(scope->description.kind, KINDS_RECORD);
        if (!is_member && clang_getCursorLinkage(cursor) != CXLinkage_External)
            make_private(symbol, file);
    } else if (file && file->is_source) {
        make_private(symbol, file);
    }
    return symbol;
}

static Symbol *create(Translation *translation, CXCursor cursor, bool is_specialization)
{
    Kind kind = kind_of(cursor);
    /* C has no variable that libclang does not name, but it has `__label__`. */
    if (kind == KIND_NONE || (cursor.kind == CXCursor_UnexposedDecl && !translation->is_cxx))
        return NULL;
    g_auto(CXString) spelling = clang_getCursorSpelling(cursor);
    g_autofree char *repaired =
        g_utf8_validate(cx_text(spelling), -1, NULL) ? NULL : g_utf8_make_valid(cx_text(spelling), -1);
    const char *name = repaired ? repaired : cx_text(spelling);
    uint32_t offset;
    const File *file = file_of(translation, clang_getCursorLocation(cursor), &offset);

    Symbol *symbol;
    if (kind_is(kind, KINDS_LOCAL))
        symbol = create_local(translation, cursor, kind, name, file);
    else if (kind_is(kind, KINDS_RECORD | KIND_BIT(KIND_ENUM)))
        symbol = create_tag(translation, cursor, kind, name, file);
    else if (kind_is(kind, KINDS_FUNCTION))
        symbol = create_function(translation, cursor, kind, name, file);
    else
        symbol = create_other(translation, cursor, kind, name, file);
    if (!symbol)
        return NULL;

    symbol->declared = spot_of(file, offset);
    symbol->is_specialization = is_specialization;
    if (is_specialization && kind_is(kind, KINDS_RECORD))
        symbol->description.id = hash_number(symbol->description.id, specialization_key(cursor));
    if (!in_project(file))
        symbol->description.flags |= SYMBOL_EXTERNAL;
    return symbol;
}

static Symbol *resolve(Translation *translation, CXCursor declaration)
{
    if (declaration.kind == CXCursor_FunctionDecl && is_undeclared_function(declaration))
        return NULL;
    if (is_inherited_constructor(translation, declaration)) {
        CXType record = canonical_type_of(clang_getCursorSemanticParent(declaration));
        CXCursor original = constructor_in_bases(record, declaration);
        return clang_Cursor_isNull(original) ? NULL : symbol_of(translation, original);
    }
    CXCursor template = translation->is_cxx ? clang_getSpecializedCursorTemplate(declaration) : clang_getNullCursor();
    if (!clang_Cursor_isNull(template))
        return is_explicit_specialization(translation, declaration, template) ? create(translation, declaration, true)
                                                                              : symbol_of(translation, template);
    /* A builtin such as printf is first declared by the compiler, which is no place to take a description from. */
    CXCursor first = clang_getCanonicalCursor(declaration);
    if (clang_equalCursors(first, declaration) ||
        (first.kind == CXCursor_FunctionDecl && is_undeclared_function(first)))
        return create(translation, declaration, false);
    return symbol_of(translation, first);
}

Symbol *symbol_of(Translation *translation, CXCursor declaration)
{
    if (declaration.kind == CXCursor_LabelStmt)
        declaration.data[0] = NULL; /* a label's cursor also carries the way by which it was reached */
    void *symbol;
    if (!g_hash_table_lookup_extended(translation->symbols->by_cursor, &declaration, NULL, &symbol)) {
        symbol = resolve(translation, declaration);
        cursor_table_insert(translation->symbols->by_cursor, declaration, symbol);
    }
    return symbol;
}

Symbol *symbol_by_id(Translation *translation, const SymbolDescription *description)
{
    Symbol *symbol = g_hash_table_lookup(translation->symbols->by_id, GSIZE_TO_POINTER(description->id));
    if (symbol)
        return symbol;
    symbol = symbol_new(translation, clang_getNullCursor(), NULL, description->kind, description->qualified_name);
    const char *last_colon = description->kind == KIND_FILE ? NULL : strrchr(symbol->description.name, ':');
    symbol->description.name = last_colon ? last_colon + 1 : symbol->description.name;
    symbol->description.id = description->id;
    symbol->description.parent = description->parent;
    symbol->description.flags = description->flags;
    g_hash_table_insert(translation->symbols->by_id, GSIZE_TO_POINTER(description->id), symbol);
    return symbol;
}

Symbol *symbol_of_definition(Translation *translation, const Trace *trace, const Definition *definition)
{
    SymbolDescription description = {.id = definition->id,
                                     .parent = definition->parent,
                                     .qualified_name = trace_string(trace, definition->qualified_name),
                                     .kind = definition->kind,
                                     .flags = definition->symbol_flags};
    return symbol_by_id(translation, &description);
}

Symbol *symbols_set_owner(Translation *translation, Symbol *owner)
{
    Symbols *symbols = translation->symbols;
    Symbol *before = symbols->owner;
    symbols->owner = owner;
    if (!owner && g_hash_table_size(symbols->namesakes) > 0)
        g_hash_table_remove_all(symbols->namesakes);
    return before;
}

Symbol *symbols_find_local(Translation *translation, const char *name)
{
    Symbols *symbols = translation->symbols;
    const Namesakes *namesakes =
        g_hash_table_lookup(symbols->namesakes, GSIZE_TO_POINTER(name_id(symbols->owner, SPACE_LOCAL, name)));
    return namesakes ? namesakes->latest : NULL;
}
