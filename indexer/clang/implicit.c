#include "indexer/clang/implicit.h"

#include "indexer/clang/access.h"
#include "indexer/clang/range_for.h"
#include "indexer/clang/relations.h"
#include "indexer/clang/supplement.h"

void record_call_at(const Walk *walk, CXSourceLocation location, Symbol *function, uint32_t roles)
{
    if (function && !(function->description.flags & SYMBOL_EXTERNAL))
        record_occurrence(walk->translation, place_of(walk->translation, location), function,
                          roles | ROLE_REFERENCE | ROLE_CALL | ROLE_IMPLICIT, walk->enclosing);
}

static const Frame *user_of(const Frame *expression)
{
    const Frame *user = expression->parent;
    while (is_wrapper(user))
        user = user->parent;
    return user;
}

static CXSourceLocation implicit_location(const Frame *expression)
{
    const Frame *user = user_of(expression);
    bool initializes = user->cursor.kind == CXCursor_VarDecl || user->cursor.kind == CXCursor_FieldDecl;
    return clang_getCursorLocation(initializes ? user->cursor : expression->cursor);
}

bool is_in_range_for_header(const Frame *frame)
{
    if (!frame->walk->translation->is_cxx)
        return false;
    while (clang_isExpression(frame->cursor.kind))
        frame = frame->parent;
    return frame->parent && frame->parent->cursor.kind == CXCursor_CXXForRangeStmt &&
           clang_isDeclaration(frame->cursor.kind);
}

void record_implicit_call(const Frame *expression, Symbol *function, uint32_t roles)
{
    const Frame *variable = expression;
    while (is_in_range_for_header(expression) && clang_isExpression(variable->cursor.kind))
        variable = variable->parent;
    supplement_note(expression->walk, clang_getCursorLocation(expression->cursor));
    record_call_at(expression->walk,
                   variable == expression ? implicit_location(expression) : clang_getCursorLocation(variable->cursor),
                   function, roles & ROLE_VIRTUAL);
}

static bool is_special(CXCursor method, Special special)
{
    switch (special) {
    case SPECIAL_DEFAULT:
        return clang_CXXConstructor_isDefaultConstructor(method);
    case SPECIAL_COPY:
        return clang_CXXConstructor_isCopyConstructor(method);
    case SPECIAL_MOVE:
        return clang_CXXConstructor_isMoveConstructor(method);
    case SPECIAL_COPY_ASSIGNMENT:
        return clang_CXXMethod_isCopyAssignmentOperator(method);
    case SPECIAL_MOVE_ASSIGNMENT:
        return clang_CXXMethod_isMoveAssignmentOperator(method);
    default:
        return method.kind == CXCursor_Destructor;
    }
}

/* SPECIAL_COUNT if it is none. */
static Special special_of(CXCursor method)
{
    Special special = 0;
    while (special < SPECIAL_COUNT && !is_special(method, special))
        special++;
    return special;
}

/* What cannot be moved is copied. */
static Special fallback_for(Special special)
{
    return special == SPECIAL_MOVE              ? SPECIAL_COPY
           : special == SPECIAL_MOVE_ASSIGNMENT ? SPECIAL_COPY_ASSIGNMENT
                                                : special;
}

static const GPtrArray *special_calls(Walk *walk, CXType type, Special special);

/* A field's last child is its initializer if that has the field's type. */
static bool has_initializer(CXCursor field)
{
    g_autoptr(GArray) children = cursor_children(field);
    return children->len > 0 && clang_isExpression(cursor_at(children, children->len - 1).kind) &&
           clang_equalTypes(without_qualifiers(canonical_type_of(cursor_at(children, children->len - 1))),
                            without_qualifiers(canonical_type_of(field)));
}

static void add_new(GPtrArray *symbols, const GPtrArray *more)
{
    for (guint i = 0; more && i < more->len; i++)
        if (!g_ptr_array_find(symbols, more->pdata[i], NULL))
            g_ptr_array_add(symbols, more->pdata[i]);
}

/* Adds the calls for each base and field but the `given` ones: fields, and the declarations of bases. */
static void add_member_calls(Walk *walk, CXType record, Special special, CXCursorSet given, GPtrArray *calls)
{
    if (clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl)
        return;
    g_autoptr(GArray) bases = type_bases(record);
    g_autoptr(GArray) fields = type_fields(record);
    for (guint i = 0; i < bases->len; i++) {
        CXType base = canonical_type_of(cursor_at(bases, i));
        if (!given || !clang_CXCursorSet_contains(given, clang_getTypeDeclaration(base)))
            add_new(calls, special_calls(walk, base, special));
    }
    for (guint i = 0; i < fields->len; i++) {
        CXCursor field = cursor_at(fields, i);
        const GPtrArray *more = special_calls(walk, canonical_type_of(field), special);
        if (more && more->len > 0 && !(given && clang_CXCursorSet_contains(given, field)) &&
            !(special == SPECIAL_DEFAULT && has_initializer(field)))
            add_new(calls, more);
    }
}

/* What constructing, assigning or destroying such an object calls: its own member if it declares one, else those of its
 * parts. NULL for a type that is not one of the project's classes. */
static const GPtrArray *special_calls(Walk *walk, CXType type, Special special)
{
    type = without_arrays(type);
    CXCursor record = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record || !is_declared_in_project(walk->translation, record))
        return NULL;
    GPtrArray *calls = g_hash_table_lookup(walk->specials[special], &record);
    if (calls)
        return calls;
    calls = g_ptr_array_new();
    cursor_table_insert(walk->specials[special], record, calls);

    g_autoptr(GArray) methods = type_methods(type);
    const Special choices[] = {special, fallback_for(special)};
    for (size_t choice = 0; choice < G_N_ELEMENTS(choices); choice++) {
        for (guint i = 0; i < methods->len; i++) {
            Symbol *symbol = is_special(cursor_at(methods, i), choices[choice])
                                 ? symbol_of(walk->translation, cursor_at(methods, i))
                                 : NULL;
            if (symbol) {
                g_ptr_array_add(calls, symbol);
                return calls;
            }
        }
    }
    add_member_calls(walk, type, special, NULL, calls);
    return calls;
}

void record_calls_at(const Walk *walk, CXSourceLocation location, const GPtrArray *functions, bool may_dispatch)
{
    for (guint i = 0; functions && i < functions->len; i++) {
        Symbol *function = functions->pdata[i];
        record_call_at(walk, location, function,
                       may_dispatch && (function->description.flags & SYMBOL_VIRTUAL) ? ROLE_VIRTUAL : 0);
    }
}

/* In `ns::Box<int>(1)`, which clang places at `ns`, the offset of `Box`. False if the text does not name the class. */
static bool find_class_name(Place *place, const char *name)
{
    Lexer lexer = place_lexer(*place);
    Token last = {0}, token;
    bool wants_name = true;
    for (int depth = 0; (token = lexer_next_code(&lexer)).type != TOKEN_END;) {
        char first = lexer.text[token.offset];
        if (depth > 0 || first == '<') {
            depth += (first == '<') - (first == '>');
            if (first == ';')
                return false;
        } else if (first == ':') {
            wants_name = true;
        } else if (token.type == TOKEN_IDENTIFIER && wants_name) {
            last = token;
            wants_name = token_is(&lexer, token, "template") || token_is(&lexer, token, "typename");
        } else {
            break;
        }
    }
    if (last.length == 0 || !token_is(&lexer, last, name))
        return false;
    place->offset = place->is_expanded ? place->offset : last.offset;
    place->spelling_offset = last.offset;
    return true;
}

/* A member that the compiler wrote calls those of the object's parts. */
static void record_generated_call(Walk *walk, CXCursor method, CXSourceLocation location)
{
    Special special = special_of(method);
    if (special < SPECIAL_COUNT)
        record_calls_at(walk, location,
                        special_calls(walk, canonical_type_of(clang_getCursorSemanticParent(method)), special), false);
}

void record_unseen_construction(Walk *walk, CXCursor constructor, CXSourceLocation location)
{
    Symbol *symbol = symbol_of(walk->translation, constructor);
    if (symbol)
        record_call_at(walk, location, symbol, 0);
    else
        record_generated_call(walk, constructor, location);
}

static void record_construction(const Frame *frame, CXCursor constructor)
{
    Walk *walk = frame->walk;
    record_instance_relations(walk, canonical_type_of(frame->cursor));
    Symbol *symbol = symbol_of(walk->translation, constructor);
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    Place place = place_of(walk->translation, location);
    const Frame *user = user_of(frame);
    bool is_at_variable =
        clang_isDeclaration(user->cursor.kind) && clang_equalLocations(location, clang_getCursorLocation(user->cursor));

    supplement_note_construction(walk, location);
    if (!symbol)
        record_generated_call(walk, constructor, implicit_location(frame));
    else if (!is_at_variable && find_class_name(&place, symbol->description.name))
        record_occurrence(walk->translation, place, symbol, ROLE_REFERENCE | ROLE_CALL, walk->enclosing);
    else
        record_implicit_call(frame, symbol, 0);
}

/* A temporary dies where it is made. */
static void record_end_of_temporary(const Frame *frame)
{
    const Frame *user = user_of(frame);
    if (user->cursor.kind == CXCursor_CXXFunctionalCastExpr)
        user = user_of(user);
    if (user->cursor.kind != CXCursor_CompoundStmt && user->cursor.kind != CXCursor_CallExpr &&
        user->cursor.kind != CXCursor_MemberRefExpr)
        return;
    const GPtrArray *calls = special_calls(frame->walk, canonical_type_of(frame->cursor), SPECIAL_DESTRUCTOR);
    if (calls && calls->len > 0)
        record_calls_at(frame->walk, clang_getCursorLocation(frame->cursor), calls, false);
}

void record_call(const Frame *frame)
{
    CXCursor callee = clang_getCursorReferenced(frame->cursor);
    if (callee.kind == CXCursor_Constructor)
        record_construction(frame, callee);
    else if (callee.kind == CXCursor_CXXMethod && !symbol_of(frame->walk->translation, callee))
        record_generated_call(frame->walk, callee, clang_getCursorLocation(frame->cursor));
    if (callee.kind == CXCursor_Constructor ||
        (is_function_kind(callee.kind) && clang_getResultType(canonical_type_of(callee)).kind == CXType_Record))
        record_end_of_temporary(frame);
}

void record_deletion(const Frame *frame)
{
    g_autoptr(GArray) operands = cursor_children(frame->cursor);
    if (operands->len == 0)
        return;
    CXType type = clang_getCanonicalType(clang_getPointeeType(canonical_type_of(cursor_at(operands, 0))));
    record_calls_at(frame->walk, clang_getCursorLocation(frame->cursor),
                    special_calls(frame->walk, type, SPECIAL_DESTRUCTOR), true);
}

/* The fields and bases that a constructor initializes itself. NULL if it leaves everything to another constructor. */
static CXCursorSet written_initializers(CXCursor constructor, CXType record)
{
    CXCursorSet given = clang_createCXCursorSet();
    g_autoptr(GArray) children = cursor_children(constructor);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = cursor_at(children, i);
        if (child.kind == CXCursor_MemberRef) {
            clang_CXCursorSet_insert(given, clang_getCursorReferenced(child));
            i++; /* its value */
        } else if (clang_isExpression(child.kind) && clang_equalTypes(canonical_type_of(child), record)) {
            clang_disposeCXCursorSet(given);
            return NULL;
        } else if (clang_isExpression(child.kind)) {
            clang_CXCursorSet_insert(given, clang_getTypeDeclaration(canonical_type_of(child)));
        }
    }
    return given;
}

static void record_member_calls(const Frame *frame)
{
    CXCursor function = frame->cursor;
    CXType record = canonical_type_of(clang_getCursorSemanticParent(function));
    bool is_defaulted = clang_CXXMethod_isDefaulted(function);
    if (record.kind != CXType_Record || clang_CXXMethod_isDeleted(function) ||
        !(is_defaulted || clang_isCursorDefinition(function)))
        return;
    Special special = function.kind == CXCursor_Constructor && !is_defaulted ? SPECIAL_DEFAULT : special_of(function);
    if (special == SPECIAL_COUNT)
        return;
    CXCursorSet given = NULL;
    if (special == SPECIAL_DEFAULT && !is_defaulted && !(given = written_initializers(function, record)))
        return;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    add_member_calls(frame->walk, record, special, given, calls);
    record_calls_at(frame->walk, clang_getCursorLocation(function), calls, false);
    if (given)
        clang_disposeCXCursorSet(given);
}

void record_implicit_calls(const Frame *frame)
{
    CXCursor cursor = frame->cursor;
    if (cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
        (cursor.kind == CXCursor_CXXMethod && clang_CXXMethod_isDefaulted(cursor)))
        record_member_calls(frame);
    if (cursor.kind == CXCursor_VarDecl && clang_isCursorDefinition(cursor))
        record_calls_at(frame->walk, clang_getCursorLocation(cursor),
                        special_calls(frame->walk, canonical_type_of(cursor), SPECIAL_DESTRUCTOR), false);
    if (frame->parent->cursor.kind == CXCursor_CXXForRangeStmt)
        record_range_calls(frame);
}
