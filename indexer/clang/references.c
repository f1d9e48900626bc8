#include "indexer/clang/access.h"
#include "indexer/clang/holders.h"
#include "indexer/clang/implicit.h"
#include "indexer/clang/library.h"
#include "indexer/clang/names.h"
#include "indexer/clang/supplement.h"
#include "indexer/clang/uses.h"

Symbol *walk_symbol(const Walk *walk, CXCursor declaration)
{
    if (!clang_isDeclaration(declaration.kind) && declaration.kind != CXCursor_LabelStmt)
        return NULL;
    if (walk->is_instantiation && is_local_declaration(declaration))
        return NULL;
    return symbol_of(walk->translation, declaration);
}

void record_reference(const Walk *walk, CXSourceLocation location, Symbol *symbol, uint32_t roles)
{
    supplement_note(walk, location);
    if (!symbol || !symbol->description.name)
        return;
    Place place = place_of(walk->translation, location);
    /* The name in `~Box` is part of the destructor's. */
    if (kind_is(symbol->description.kind, KINDS_TYPE) && place.spelling_file && place.spelling_offset > 0) {
        const Source *source = source_load(place.spelling_file->source);
        const char *name = source->text + MIN(place.spelling_offset, source->size);
        size_t length = strlen(symbol->description.name);
        if (name > source->text && name[-1] == '~' && strncmp(name, symbol->description.name, length) == 0 &&
            g_str_has_prefix(name + length + strspn(name + length, " "), "()"))
            return;
    }
    record_occurrence(walk->translation, place, symbol, roles, walk->enclosing);
}

static void record_function_reference(const Frame *frame, CXCursor target, Symbol *symbol)
{
    Walk *walk = frame->walk;
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    uint32_t roles = ROLE_REFERENCE | function_roles(frame, target);
    if (target.kind == CXCursor_ConversionFunction && clang_equalLocations(location, clang_getNullLocation())) {
        record_implicit_call(frame->parent, symbol, roles);
        return;
    }
    if (is_in_range_for_header(frame)) {
        record_implicit_call(frame, symbol, roles);
        return;
    }
    record_reference(walk, location, symbol, roles);
    if (roles & ROLE_ADDRESS)
        record_holder(frame, symbol);
    if (!walk->translation->is_cxx)
        return;
    if (symbol->description.kind == KIND_FUNCTION && !walk->is_instantiation)
        note_function_use(frame, target, symbol, roles & ROLE_CALL);
    if (symbol->description.flags & SYMBOL_EXTERNAL)
        record_forwarded_constructors(frame, target, symbol);
}

void record_value_reference(const Frame *frame)
{
    CXCursor target = clang_getCursorReferenced(frame->cursor);
    if (target.kind == CXCursor_OverloadedDeclRef && frame->cursor.kind == CXCursor_MemberRefExpr) {
        Frame candidates = *frame;
        candidates.cursor = target;
        record_candidates(&candidates);
        return;
    }
    Symbol *symbol = walk_symbol(frame->walk, target);
    if (!symbol || !symbol->description.name)
        return;
    if (is_function_kind(target.kind)) {
        record_function_reference(frame, target, symbol);
        return;
    }
    bool is_object = symbol->description.kind != KIND_ENUMERATOR && symbol->description.kind != KIND_TEMPLATE_PARAMETER;
    record_reference(frame->walk, clang_getCursorLocation(frame->cursor), symbol,
                     ROLE_REFERENCE | (is_object ? object_roles(frame) : 0));
}

/* Of the names in `ns::Base<Argument>`, the one that names the base. */
static bool names_base(const Frame *frame, CXCursor target, const Symbol *symbol)
{
    const Frame *base = frame->parent;
    if (base->cursor.kind != CXCursor_CXXBaseSpecifier || !symbol)
        return false;
    if (base->symbol && base->symbol->description.id == symbol->description.id)
        return true;
    return symbol->description.kind == KIND_TYPEDEF &&
           clang_equalCursors(clang_getTypeDeclaration(clang_getCursorType(base->cursor)), target);
}

/* Clang picks a partial specialization when it instantiates the class. For a mere mention in a header, as in a
 * prototype, that happens in some units and not in others. */
static bool is_instantiated_here(const Frame *name)
{
    const File *file = file_of(name->walk->translation, clang_getCursorLocation(name->cursor), NULL);
    CXCursor user = name->parent->cursor;
    if ((file && file->is_source) || !clang_isDeclaration(user.kind))
        return true;
    CXCursor definition = user.kind == CXCursor_ParmDecl ? name->parent->parent->cursor : user;
    bool is_object = user.kind == CXCursor_FieldDecl || user.kind == CXCursor_VarDecl || user.kind == CXCursor_ParmDecl;
    CXCursor record = clang_getTypeDeclaration(without_arrays(canonical_type_of(user)));
    g_auto(CXString) template = clang_getCursorSpelling(name->cursor);
    return is_object && clang_isCursorDefinition(definition) && cursor_is_named(record, cx_text(template));
}

void record_type_reference(const Frame *frame)
{
    Walk *walk = frame->walk;
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    CXCursor target = clang_getCursorReferenced(frame->cursor);
    if (frame->cursor.kind == CXCursor_TemplateRef) {
        if (walk->is_instantiation)
            return;
        CXCursor named = supplement_specialization(walk, location, target);
        if (named.kind != CXCursor_ClassTemplatePartialSpecialization || is_instantiated_here(frame))
            target = named;
    }
    Symbol *symbol = walk_symbol(walk, target);
    record_reference(walk, location, symbol, ROLE_REFERENCE | (names_base(frame, target, symbol) ? ROLE_BASE : 0));
}

void record_member_reference(const Frame *frame)
{
    /* It is in a designator, which has no type, in a constructor's initializer, or in offsetof. */
    CXCursor parent = frame->parent->cursor;
    bool is_write = clang_isDeclaration(parent.kind) || clang_getCursorType(parent).kind == CXType_Void;
    record_reference(frame->walk, clang_getCursorLocation(frame->cursor),
                     walk_symbol(frame->walk, clang_getCursorReferenced(frame->cursor)),
                     ROLE_REFERENCE | (is_write ? ROLE_WRITE : 0));
}

void record_capture(const Frame *frame)
{
    CXCursor variable = clang_getCursorReferenced(frame->cursor);
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    bool is_new = clang_equalLocations(location, clang_getCursorLocation(variable));
    record_reference(frame->walk, location, walk_symbol(frame->walk, variable),
                     is_new ? ROLE_DEFINITION : ROLE_REFERENCE);
}

/* The tree shows a braced list as it was written, before an overload was chosen for each element. */
static bool record_if_listed(const Frame *name, CXSourceLocation location)
{
    const Frame *list = name->parent;
    while (is_wrapper(list) || is_unary(list, CXUnaryOperator_AddrOf))
        list = list->parent;
    if (list->cursor.kind != CXCursor_InitListExpr || name->walk->is_instantiation || !name->walk->supplement)
        return false;
    enum CXTypeKind kind = without_arrays(canonical_type_of(list->cursor)).kind;
    CXCursor chosen = supplement_named(name->walk, location);
    Symbol *symbol = is_function_kind(chosen.kind) ? walk_symbol(name->walk, chosen) : NULL;
    if (!symbol || (kind != CXType_Record && kind != CXType_Pointer && kind != CXType_MemberPointer))
        return false;
    record_function_reference(name, chosen, symbol);
    return true;
}

void record_candidates(const Frame *frame)
{
    Walk *walk = frame->walk;
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    const Frame *name = frame->parent->cursor.kind == CXCursor_DeclRefExpr ? frame->parent : frame;
    if (record_if_listed(name, location))
        return;
    unsigned count = clang_getNumOverloadedDecls(frame->cursor);
    supplement_note(walk, location);
    if (frame->parent->cursor.kind == CXCursor_UsingDeclaration) {
        for (unsigned i = 0; i < count; i++) {
            Symbol *symbol = walk_symbol(walk, clang_getOverloadedDecl(frame->cursor, i));
            /* How many overloads a library has by then depends on the order of its headers. */
            if (symbol && symbol->description.kind == KIND_FUNCTION && (symbol->description.flags & SYMBOL_EXTERNAL) &&
                count > 1)
                continue;

            record_reference(walk, location, symbol, ROLE_REFERENCE);
        }
        return;
    }
    /* A call that waits for template arguments. Which functions compete for it depends on what was included, so it
     * stays a hit by spelling until an instantiation decides, unless its name can only mean one thing. */
    Symbol *only = count == 1 ? walk_symbol(walk, clang_getOverloadedDecl(frame->cursor, 0)) : NULL;
    if (!only || !only->description.name || g_str_has_prefix(only->description.name, "operator"))
        return;
    bool is_call = name->index == 0 && name->parent->cursor.kind == CXCursor_CallExpr;
    record_reference(walk, location, only, ROLE_REFERENCE | (is_call ? ROLE_CALL : 0));
    if (only->description.kind == KIND_FUNCTION && !walk->is_instantiation)
        note_only_candidate(frame, clang_getOverloadedDecl(frame->cursor, 0), only);
}

/* libclang shows the expressions of a _Generic, but not the types before them. */
void record_association_types(const Frame *frame)
{
    Walk *walk = frame->walk;
    Place place = place_of(walk->translation, clang_getCursorLocation(frame->cursor));
    const Frame *declaration = frame;
    while (!clang_isDeclaration(declaration->cursor.kind))
        declaration = declaration->parent;

    Lexer lexer = place_lexer(place);
    Token before = lexer_next_code(&lexer), token;
    bool is_type = false;
    for (int depth = 0; in_project(place.file) && (token = lexer_next_code(&lexer)).type != TOKEN_END; before = token) {
        char sign = token_sign(&lexer, token);
        depth += (sign == '(') - (sign == ')');
        if (depth <= 0)
            break;
        is_type = depth == 1 && (sign == ',' || sign == ':') ? sign == ',' : is_type;
        if (!is_type || token.type != TOKEN_IDENTIFIER)
            continue;
        bool is_tag =
            token_is(&lexer, before, "struct") || token_is(&lexer, before, "union") || token_is(&lexer, before, "enum");
        place.spelling_offset = token.offset;
        place.offset = place.is_expanded ? place.offset : token.offset;
        PendingName pending = {
            .name = g_string_chunk_insert_len(walk->translation->strings, lexer.text + token.offset, token.length),
            .kinds = is_tag ? KINDS_TYPE & ~KIND_BIT(KIND_TYPEDEF) : KIND_BIT(KIND_TYPEDEF),
            .place = place,
            .roles = ROLE_REFERENCE,
            .enclosing = walk->enclosing,
            .declaration = declaration->cursor};
        g_array_append_val(walk->pending_names, pending);
    }
}
