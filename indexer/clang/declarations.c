#include "indexer/clang/describe.h"
#include "indexer/clang/implicit.h"
#include "indexer/clang/library.h"
#include "indexer/clang/names.h"
#include "indexer/clang/relations.h"
#include "indexer/clang/supplement.h"
#include "indexer/clang/walk.h"

static bool is_tag(CXCursor cursor)
{
    return is_record_kind(cursor.kind) || cursor.kind == CXCursor_EnumDecl;
}

/* Clang counts a defaulted or deleted function, and one whose body had errors, in its own way. */
static bool is_function_definition(CXCursor function)
{
    return clang_isCursorDefinition(function) || clang_CXXMethod_isDefaulted(function) ||
           clang_CXXMethod_isDeleted(function);
}

/* `struct node;` declares. The first `struct node *next;` is to clang a declaration too, but only by the accident of
 * what came before, and to a reader it is a use. */
static bool stands_alone(Place name, CXCursor tag)
{
    if (tag.kind != CXCursor_StructDecl && tag.kind != CXCursor_UnionDecl && tag.kind != CXCursor_ClassDecl &&
        tag.kind != CXCursor_EnumDecl)
        return true;
    Lexer lexer = place_lexer(name);
    lexer_next_code(&lexer);
    Token next = lexer_next_code(&lexer);
    return next.type != TOKEN_IDENTIFIER && !token_is(&lexer, next, "*") && !token_is(&lexer, next, "&");
}

static uint32_t role_of(const Frame *frame, Place name)
{
    CXCursor cursor = frame->cursor;
    switch (frame->symbol->description.kind) {
    case KIND_ARGUMENT: {
        CXCursor parent = frame->parent->cursor;
        bool has_body =
            is_function_kind(parent.kind) ? is_function_definition(parent) : !clang_isDeclaration(parent.kind);
        return has_body ? ROLE_DEFINITION : ROLE_DECLARATION;
    }
    case KIND_VARIABLE: /* in C, `int x;` is all the definition that x gets */
        return cursor.kind != CXCursor_VarDecl || clang_isCursorDefinition(cursor) ||
                       (!frame->walk->translation->is_cxx && clang_Cursor_getStorageClass(cursor) != CX_SC_Extern) ||
                       !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor))
                   ? ROLE_DEFINITION
                   : ROLE_DECLARATION;
    default:
        if (is_function_kind(cursor.kind))
            return is_function_definition(cursor) ? ROLE_DEFINITION : ROLE_DECLARATION;
        if (is_tag(cursor) && !clang_isCursorDefinition(cursor))
            return stands_alone(name, cursor) ? ROLE_DECLARATION : ROLE_REFERENCE;
        return ROLE_DEFINITION;
    }
}

static Span span_of(Translation *translation, CXCursor cursor, Place name)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Span span;
    if (file_of(translation, clang_getRangeStart(extent), &span.start) != name.file)
        span.start = name.offset;
    if (file_of(translation, clang_getRangeEnd(extent), &span.end) != name.file)
        span.end = name.offset;
    return span;
}

/* What the language or its library calls without anyone naming it. */
static bool is_used_unseen(const Symbol *symbol)
{
    static const char *const functions[] = {
        "main", "operator new", "operator new[]", "operator delete", "operator delete[]", NULL};
    static const char *const member_types[] = {"value_type",     "difference_type",   "pointer",
                                               "reference",      "iterator_category", "iterator_concept",
                                               "is_transparent", "promise_type",      NULL};
    const SymbolDescription *description = &symbol->description;
    if (kind_is(description->kind, KINDS_FUNCTION))
        return description->kind == KIND_DESTRUCTOR || g_strv_contains(functions, description->name);
    return kind_is(description->kind, KINDS_TYPE) && description->parent &&
           g_strv_contains(member_types, description->name);
}

static void record_specialization(const Frame *frame, File *file, SymbolDescription *description)
{
    Translation *translation = frame->walk->translation;
    Symbol *template = symbol_of(translation, clang_getSpecializedCursorTemplate(frame->cursor));
    record_relation(translation, file, RELATION_SPECIALIZES, frame->symbol, template);
    description->flags |= SYMBOL_KEPT; /* it is chosen by uses of its template */
}

/* Returns what encloses the occurrences inside it, if it is a function definition. */
static Enclosing record_declaration(const Frame *frame, Place name)
{
    Walk *walk = frame->walk;
    Translation *translation = walk->translation;
    Symbol *symbol = frame->symbol;
    uint32_t role = role_of(frame, name);
    bool is_local = kind_is(symbol->description.kind, KINDS_LOCAL);
    bool is_function = role == ROLE_DEFINITION && is_function_kind(frame->cursor.kind);
    Enclosing own = {0};
    if (role != ROLE_REFERENCE && !is_local)
        own = record_extent(translation, name, span_of(translation, frame->cursor, name), symbol, is_function);
    record_occurrence(translation, name, symbol, role, is_function ? own : walk->enclosing);
    if (role == ROLE_REFERENCE)
        return own;

    /* The type of a macro's local can be a whole statement expression, and nobody asks for it. */
    SymbolDescription description =
        is_local && name.is_expanded ? symbol->description : describe(translation, symbol, frame->cursor);
    description.is_defined_here = role == ROLE_DEFINITION;
    /* A deleted or defaulted function is there for what it tells the compiler. */
    if (is_used_unseen(symbol) || clang_CXXMethod_isDeleted(frame->cursor) ||
        clang_CXXMethod_isDefaulted(frame->cursor))
        description.flags |= SYMBOL_KEPT;
    if (symbol->is_specialization)
        record_specialization(frame, name.file, &description);
    record_description(translation, name.file, &description);
    if (!is_local)
        names_add_declaration(translation, frame->cursor, symbol, name);
    return own;
}

/* The names in `int add(a, b) int a, b; {`, of which the tree has only the second of each. */
static void record_identifier_list(const Frame *function)
{
    Walk *walk = function->walk;
    Place name = place_of(walk->translation, clang_getCursorLocation(function->cursor));
    Lexer lexer = place_lexer(name);
    lexer_next_code(&lexer);
    Token before = lexer_next_code(&lexer);
    for (unsigned i = 0; !name.is_expanded && token_is(&lexer, before, i == 0 ? "(" : ","); i++) {
        Token token = lexer_next_code(&lexer);
        before = lexer_next_code(&lexer);
        if (token.type == TOKEN_IDENTIFIER && !is_resolved(name.file, token.offset) &&
            (token_is(&lexer, before, ",") || token_is(&lexer, before, ")")))
            record_occurrence(walk->translation, place_written(name.file, token.offset),
                              walk_symbol(walk, clang_Cursor_getArgument(function->cursor, i)), ROLE_DECLARATION,
                              walk->enclosing);
    }
}

static enum CXChildVisitResult walk_unless_generated(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *context)
{
    Frame *function = context;
    Frame frame = {.walk = function->walk, .cursor = cursor, .parent = function, .index = function->children++};
    if (clang_isDeclaration(cursor.kind))
        walk_declaration(&frame);
    else if (clang_isReference(cursor.kind) && cursor.kind != CXCursor_MemberRef)
        record_type_reference(&frame);
    return CXChildVisit_Continue;
}

/* Whether the declaration's locals, arguments and template parameters are its own rather than its surroundings'. */
static bool is_owner(const Frame *frame)
{
    return frame->symbol && frame->symbol->description.name && frame->cursor.kind != CXCursor_Namespace &&
           !kind_is(frame->symbol->description.kind, KINDS_LOCAL);
}

static void walk_inside(Frame *frame, Enclosing own)
{
    Walk *walk = frame->walk;
    Enclosing outer = walk->enclosing;
    Symbol *outer_owner = is_owner(frame) ? symbols_set_owner(walk->translation, frame->symbol) : NULL;
    walk->enclosing = own.file ? own : outer;

    /* The body of `= default` exists only in units that use it. */
    if (is_function_kind(frame->cursor.kind) && clang_CXXMethod_isDefaulted(frame->cursor))
        clang_visitChildren(frame->cursor, walk_unless_generated, frame);
    else
        walk_children(frame);
    if (walk->translation->is_cxx)
        record_implicit_calls(frame);
    else if (own.file)
        record_identifier_list(frame);

    walk->enclosing = outer;
    if (is_owner(frame))
        symbols_set_owner(walk->translation, outer_owner);
}

static bool is_variable_instance(CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedDecl && cursor.kind != CXCursor_VarDecl)
        return false;
    g_auto(CXString) usr = clang_getCursorUSR(cursor);
    g_auto(CXString) name = clang_getCursorSpelling(cursor);
    g_autofree char *with_arguments = g_strconcat("@", cx_text(name), ">", NULL);
    return *cx_text(name) && strstr(cx_text(usr), with_arguments);
}

/* libclang shows `pi<int> = 3` as it shows an instantiation, so it counts as one more definition of its template. */
static void record_if_variable_specialization(const Frame *frame)
{
    Translation *translation = frame->walk->translation;
    Place name = place_of(translation, clang_getCursorLocation(frame->cursor));
    Lexer lexer = place_lexer(name);
    lexer_next_code(&lexer);
    if (is_function_kind(frame->cursor.kind) || !token_is(&lexer, lexer_next_code(&lexer), "<"))
        return;
    Symbol *symbol = symbol_of(translation, frame->cursor);
    record_extent(translation, name, span_of(translation, frame->cursor, name), symbol, false);
    record_occurrence(translation, name, symbol, ROLE_DEFINITION, (Enclosing){0});
}

/* Clang lists the functions and variables that it has instantiated among the unit's own declarations. */
static bool walk_if_instantiated(Frame *frame, const File *file)
{
    Walk *walk = frame->walk;
    Translation *translation = walk->translation;
    CXCursor cursor = frame->cursor;
    if (!translation->is_cxx || walk->is_instantiation)
        return false;
    enum CXCursorKind parent = frame->parent->cursor.kind;
    bool is_top =
        parent == CXCursor_TranslationUnit || (parent == CXCursor_Namespace && kind_of(cursor) == KIND_VARIABLE);
    if (!(is_top || is_tag(cursor)) || (clang_Cursor_isNull(instantiated_from(translation, cursor)) &&
                                        !(in_project(file) && is_top && is_variable_instance(cursor))))
        return false;

    if (is_tag(cursor)) { /* `template class Box<int>;` */
        record_reference(walk, clang_getCursorLocation(cursor), symbol_of(translation, cursor), ROLE_REFERENCE);
        walk_children(frame);
    } else if (in_project(file)) {
        record_if_variable_specialization(frame);
        walk->is_instantiation = true;
        walk_inside(frame, (Enclosing){0});
        walk->is_instantiation = false;
    } else {
        keep_what_library_calls(walk, cursor);
    }
    return true;
}

static enum CXChildVisitResult locate_alias(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *location)
{
    if (cursor.kind == CXCursor_TypeAliasDecl)
        *(CXSourceLocation *)location = clang_getCursorLocation(cursor);
    return CXChildVisit_Continue;
}

void walk_declaration(Frame *frame)
{
    Walk *walk = frame->walk;
    Translation *translation = walk->translation;
    CXCursor cursor = frame->cursor;
    /* A type is also a child of each declarator that follows its definition. */
    if (is_tag(cursor) && !clang_CXCursorSet_insert(walk->walked_tags, cursor))
        return;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    const File *file = file_of(translation, location, NULL);
    if (walk_if_instantiated(frame, file))
        return;
    if (cursor.kind == CXCursor_UsingDeclaration && !walk->is_instantiation)
        names_add_using(translation, cursor);
    if (!in_project(file)) {
        if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec)
            walk_children(frame); /* it may include a header of the project */
        return;
    }

    Enclosing own = {0};
    /* An alias template stands at its `using`, and has the alias itself as a child. */
    if (cursor.kind == CXCursor_TypeAliasTemplateDecl)
        clang_visitChildren(cursor, locate_alias, &location);
    bool is_repeat =
        frame->parent->cursor.kind == CXCursor_TypeAliasTemplateDecl && cursor.kind == CXCursor_TypeAliasDecl;
    if (!walk->is_instantiation && !is_repeat) {
        frame->symbol = symbol_of(translation, cursor);
        supplement_note(walk, location);
        if (frame->symbol && frame->symbol->description.name && !is_unnamed_tag(cursor))
            own = record_declaration(frame, place_of(translation, location));
    }
    if (is_function_kind(cursor.kind))
        record_overrides(walk, cursor);
    walk_inside(frame, own);
}

void walk_label(Frame *frame)
{
    Walk *walk = frame->walk;
    if (!walk->is_instantiation)
        record_occurrence(walk->translation, place_of(walk->translation, clang_getCursorLocation(frame->cursor)),
                          symbol_of(walk->translation, frame->cursor), ROLE_DEFINITION, walk->enclosing);
}
