#include "indexer/clang/implicit.h"

#include "indexer/clang/access.h"
#include "indexer/clang/supplement.h"

/* How far a constructor is sought behind a forwarding call; libstdc++ takes up to about ten calls to get there. */
#define MAX_FORWARDING_DEPTH 16

typedef enum {
    SPECIAL_DEFAULT,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_DESTRUCTOR,
    SPECIAL_COUNT,
} Special;

struct Implicit {
    GHashTable *specials[SPECIAL_COUNT]; /* record -> GPtrArray of the Symbols that the operation calls */
    GHashTable *forwarded;               /* function -> GPtrArray of constructors */
    CXCursorSet related;
};

Implicit *implicit_new(void)
{
    Implicit *implicit = g_new(Implicit, 1);
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        implicit->specials[special] = cursor_table_new((GDestroyNotify)g_ptr_array_unref);
    implicit->forwarded = cursor_table_new((GDestroyNotify)g_ptr_array_unref);
    implicit->related = clang_createCXCursorSet();
    return implicit;
}

void implicit_free(Implicit *implicit)
{
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        g_hash_table_unref(implicit->specials[special]);
    g_hash_table_unref(implicit->forwarded);
    clang_disposeCXCursorSet(implicit->related);
    g_free(implicit);
}

static bool is_projects(Translation *translation, CXCursor declaration)
{
    return in_project(file_of(translation, clang_getCursorLocation(declaration), NULL));
}

static void record_at(const Walk *walk, CXSourceLocation location, Symbol *function, uint32_t roles)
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
    record_at(expression->walk,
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
    default:
        return method.kind == CXCursor_Destructor;
    }
}

static const GPtrArray *special_calls(Walk *walk, CXType type, Special special);

/* A field's last child is its initializer if that has the field's type. */
static bool has_initializer(CXCursor field)
{
    g_autoptr(GArray) children = cursor_children(field);
    return children->len > 0 && clang_isExpression(cursor_at(children, children->len - 1).kind) &&
           clang_equalTypes(clang_getUnqualifiedType(canonical_type_of(cursor_at(children, children->len - 1))),
                            clang_getUnqualifiedType(canonical_type_of(field)));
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

/* What constructing or destroying such an object calls: its own member if it declares one, else those of its parts.
 * NULL for a type that is not one of the project's classes. */
static const GPtrArray *special_calls(Walk *walk, CXType type, Special special)
{
    type = without_arrays(type);
    CXCursor record = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record || !is_projects(walk->translation, record))
        return NULL;
    GPtrArray *calls = g_hash_table_lookup(walk->implicit->specials[special], &record);
    if (calls)
        return calls;
    calls = g_ptr_array_new();
    cursor_table_insert(walk->implicit->specials[special], record, calls);

    g_autoptr(GArray) methods = type_methods(type);
    const Special choices[] = {special, special == SPECIAL_MOVE ? SPECIAL_COPY : special};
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

static void record_all_at(const Walk *walk, CXSourceLocation location, const GPtrArray *functions, bool may_dispatch)
{
    for (guint i = 0; functions && i < functions->len; i++) {
        Symbol *function = functions->pdata[i];
        record_at(walk, location, function,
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

void record_construction(const Frame *frame)
{
    Walk *walk = frame->walk;
    CXCursor constructor = clang_getCursorReferenced(frame->cursor);
    if (constructor.kind != CXCursor_Constructor)
        return;
    CXType type = canonical_type_of(frame->cursor);
    record_instance_relations(walk, type);
    Symbol *symbol = symbol_of(walk->translation, constructor);
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    Place place = place_of(walk->translation, location);
    const Frame *user = user_of(frame);
    bool is_at_variable =
        clang_isDeclaration(user->cursor.kind) && clang_equalLocations(location, clang_getCursorLocation(user->cursor));

    if (!symbol) {
        for (Special special = 0; special < SPECIAL_DESTRUCTOR; special++)
            if (is_special(constructor, special))
                record_all_at(walk, implicit_location(frame), special_calls(walk, type, special), false);
    } else if (!is_at_variable && find_class_name(&place, symbol->description.name)) {
        record_occurrence(walk->translation, place, symbol, ROLE_REFERENCE | ROLE_CALL, walk->enclosing);
    } else {
        record_implicit_call(frame, symbol, 0);
    }

    /* A temporary dies where it is made. */
    if (user->cursor.kind == CXCursor_CXXFunctionalCastExpr)
        user = user_of(user);
    if (user->cursor.kind == CXCursor_CompoundStmt || user->cursor.kind == CXCursor_CallExpr ||
        user->cursor.kind == CXCursor_MemberRefExpr)
        record_all_at(walk, location, special_calls(walk, type, SPECIAL_DESTRUCTOR), false);
}

void record_deletion(const Frame *frame)
{
    g_autoptr(GArray) operands = cursor_children(frame->cursor);
    if (operands->len == 0)
        return;
    CXType type = clang_getCanonicalType(clang_getPointeeType(canonical_type_of(cursor_at(operands, 0))));
    record_all_at(frame->walk, clang_getCursorLocation(frame->cursor),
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
    Special special = function.kind == CXCursor_Destructor ? SPECIAL_DESTRUCTOR : SPECIAL_DEFAULT;
    while (is_defaulted && special < SPECIAL_DESTRUCTOR && !is_special(function, special))
        special++;
    CXCursorSet given = NULL;
    if (special == SPECIAL_DEFAULT && !is_defaulted && !(given = written_initializers(function, record)))
        return;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    add_member_calls(frame->walk, record, special, given, calls);
    record_all_at(frame->walk, clang_getCursorLocation(function), calls, false);
    if (given)
        clang_disposeCXCursorSet(given);
}

static enum CXChildVisitResult find_iterator(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *iterator)
{
    if (cursor.kind != CXCursor_DeclRefExpr || clang_getCursorReferenced(cursor).kind != CXCursor_VarDecl)
        return CXChildVisit_Recurse;
    *(CXCursor *)iterator = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

static enum CXChildVisitResult find_begin(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *begin)
{
    if (cursor.kind != CXCursor_CallExpr || !cursor_is_named(cursor, "begin"))
        return CXChildVisit_Recurse;
    *(CXCursor *)begin = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

/* Records the functions of that name among `candidates` that take what `model` takes, or any if it is null. */
static void record_namesakes(const Frame *variable, const GArray *candidates, const char *name, CXCursor model,
                             int arguments)
{
    for (guint i = 0; i < candidates->len; i++) {
        CXCursor candidate = cursor_at(candidates, i);
        if (!is_function_kind(candidate.kind) || !cursor_is_named(candidate, name) ||
            clang_getNumArgTypes(clang_getCursorType(candidate)) != arguments)
            continue;
        if (clang_Cursor_isNull(model) ||
            (clang_CXXMethod_isConst(candidate) == clang_CXXMethod_isConst(model) &&
             (arguments == 0 || clang_equalTypes(clang_getArgType(canonical_type_of(candidate), 0),
                                                 clang_getArgType(canonical_type_of(model), 0)))))
            record_at(variable->walk, clang_getCursorLocation(variable->cursor),
                      symbol_of(variable->walk->translation, candidate), 0);
    }
}

/* The tree shows only `*__begin`. That variable's initializer gives begin, and the others are found beside it. */
static void record_range_calls(const Frame *variable)
{
    Translation *translation = variable->walk->translation;
    CXCursor iterator = clang_getNullCursor(), begin = clang_getNullCursor();
    clang_visitChildren(variable->cursor, find_iterator, &iterator);
    if (clang_Cursor_isNull(iterator))
        return;
    clang_visitChildren(iterator, find_begin, &begin);
    if (is_function_kind(begin.kind) && is_projects(translation, begin)) {
        record_at(variable->walk, clang_getCursorLocation(variable->cursor), symbol_of(translation, begin), 0);
        bool is_member = begin.kind == CXCursor_CXXMethod;
        CXCursor home = is_member ? clang_getCursorSemanticParent(begin) : clang_getCursorLexicalParent(begin);
        g_autoptr(GArray) siblings = is_member ? type_methods(canonical_type_of(home)) : cursor_children(home);
        record_namesakes(variable, siblings, "end", begin, !is_member);
    }
    CXType type = canonical_type_of(iterator);
    if (type.kind == CXType_Record && is_projects(translation, clang_getTypeDeclaration(type))) {
        g_autoptr(GArray) methods = type_methods(type);
        record_namesakes(variable, methods, "operator++", clang_getNullCursor(), 0);
        record_namesakes(variable, methods, "operator!=", clang_getNullCursor(), 1);
    }
}

void record_implicit_calls(const Frame *frame)
{
    CXCursor cursor = frame->cursor;
    if (cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor)
        record_member_calls(frame);
    if (cursor.kind == CXCursor_VarDecl && clang_isCursorDefinition(cursor))
        record_all_at(frame->walk, clang_getCursorLocation(cursor),
                      special_calls(frame->walk, canonical_type_of(cursor), SPECIAL_DESTRUCTOR), false);
    if (frame->parent->cursor.kind == CXCursor_CXXForRangeStmt)
        record_range_calls(frame);
}

typedef struct {
    Walk *walk;
    CXCursorSet seen;
    unsigned depth;
    GPtrArray *constructors;
} Forwarding;

static enum CXChildVisitResult follow_call(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *context)
{
    Forwarding *forwarding = context;
    CXCursor callee = cursor.kind == CXCursor_CallExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    if (!is_function_kind(callee.kind) || !clang_CXCursorSet_insert(forwarding->seen, callee))
        return CXChildVisit_Recurse;
    Translation *translation = forwarding->walk->translation;
    if (is_projects(translation, callee)) {
        Symbol *symbol = callee.kind == CXCursor_Constructor ? symbol_of(translation, callee) : NULL;
        if (symbol)
            g_ptr_array_add(forwarding->constructors, symbol);
    } else if (forwarding->depth < MAX_FORWARDING_DEPTH &&
               !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(callee))) {
        forwarding->depth++;
        clang_visitChildren(clang_getCursorDefinition(callee), follow_call, forwarding);
        forwarding->depth--;
    }
    return CXChildVisit_Recurse;
}

static bool is_copy_or_move(const Symbol *constructor)
{
    return is_special(constructor->cursor, SPECIAL_COPY) || is_special(constructor->cursor, SPECIAL_MOVE);
}

static GPtrArray *forwarded_constructors(Walk *walk, CXCursor function)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    Forwarding forwarding = {walk, clang_createCXCursorSet(), 0, all};
    clang_visitChildren(clang_getCursorDefinition(function), follow_call, &forwarding);
    clang_disposeCXCursorSet(forwarding.seen);

    /* A container also copies its elements as it grows, which is not what the call is for. */
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!is_copy_or_move(all->pdata[i]))
            g_ptr_array_add(chosen, all->pdata[i]);
    return g_ptr_array_ref(chosen->len > 0 ? chosen : all);
}

void record_forwarded_constructors(const Frame *frame, CXCursor function, const Symbol *symbol)
{
    const char *name = symbol->description.name;
    if (!g_str_has_prefix(name, "make_") && !strstr(name, "emplace") && !g_str_has_prefix(name, "allocate_shared") &&
        !g_str_has_prefix(name, "construct"))
        return;
    Walk *walk = frame->walk;
    GPtrArray *constructors = g_hash_table_lookup(walk->implicit->forwarded, &function);
    if (!constructors) {
        constructors = forwarded_constructors(walk, function);
        cursor_table_insert(walk->implicit->forwarded, function, constructors);
    }
    record_all_at(walk, clang_getCursorLocation(frame->cursor), constructors, false);
}

static enum CXChildVisitResult keep_if_projects(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *context)
{
    Translation *translation = context;
    if (cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_MemberRefExpr) {
        CXCursor target = clang_getCursorReferenced(cursor);
        if ((is_function_kind(target.kind) || target.kind == CXCursor_FieldDecl) && is_projects(translation, target))
            record_kept(translation, symbol_of(translation, target));
    }
    return CXChildVisit_Recurse;
}

void keep_what_library_calls(Walk *walk, CXCursor function)
{
    clang_visitChildren(function, keep_if_projects, walk->translation);
}

void record_overrides(Walk *walk, CXCursor method)
{
    if (!clang_CXXMethod_isVirtual(method))
        return;
    Translation *translation = walk->translation;
    Symbol *symbol = symbol_of(translation, method);
    CXCursor *overridden;
    unsigned count;
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; symbol && i < count; i++)
        record_relation(translation, translation->files->pdata[symbol->declared.file], RELATION_OVERRIDES, symbol,
                        symbol_of(translation, overridden[i]));
    if (overridden)
        clang_disposeOverriddenCursors(overridden);
}

void record_instance_relations(Walk *walk, CXType type)
{
    Translation *translation = walk->translation;
    CXCursor record = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record || !clang_CXCursorSet_insert(walk->implicit->related, record) ||
        !is_projects(translation, record) || clang_Cursor_isNull(instantiated_from(translation, record)))
        return;
    g_autoptr(GArray) bases = type_bases(type);
    for (guint i = 0; i < bases->len; i++) {
        CXType base = canonical_type_of(cursor_at(bases, i));
        record_relation(translation, file_of(translation, clang_getCursorLocation(cursor_at(bases, i)), NULL),
                        RELATION_DERIVES, symbol_of(translation, record),
                        symbol_of(translation, clang_getTypeDeclaration(base)));
        record_instance_relations(walk, base);
    }
    g_autoptr(GArray) methods = bases->len > 0 ? type_methods(type) : NULL;
    for (guint i = 0; methods && i < methods->len; i++)
        record_overrides(walk, cursor_at(methods, i));
}
