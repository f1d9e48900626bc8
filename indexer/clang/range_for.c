#include "indexer/clang/range_for.h"

#include "indexer/clang/implicit.h"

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
            record_call_at(variable->walk, clang_getCursorLocation(variable->cursor),
                           symbol_of(variable->walk->translation, candidate), 0);
    }
}

/* The tree shows only `*__begin`. That variable's initializer gives begin, and the others are found beside it. */
void record_range_calls(const Frame *variable)
{
    Translation *translation = variable->walk->translation;
    CXCursor iterator = clang_getNullCursor(), begin = clang_getNullCursor();
    clang_visitChildren(variable->cursor, find_iterator, &iterator);
    if (clang_Cursor_isNull(iterator))
        return;
    clang_visitChildren(iterator, find_begin, &begin);
    if (is_function_kind(begin.kind) && is_declared_in_project(translation, begin)) {
        record_call_at(variable->walk, clang_getCursorLocation(variable->cursor), symbol_of(translation, begin), 0);
        bool is_member = begin.kind == CXCursor_CXXMethod;
        CXCursor home = is_member ? clang_getCursorSemanticParent(begin) : clang_getCursorLexicalParent(begin);
        g_autoptr(GArray) siblings = is_member ? type_methods(canonical_type_of(home)) : cursor_children(home);
        record_namesakes(variable, siblings, "end", begin, !is_member);
    }
    CXType type = canonical_type_of(iterator);
    if (type.kind == CXType_Record && is_declared_in_project(translation, clang_getTypeDeclaration(type))) {
        g_autoptr(GArray) methods = type_methods(type);
        record_namesakes(variable, methods, "operator++", clang_getNullCursor(), 0);
        record_namesakes(variable, methods, "operator!=", clang_getNullCursor(), 1);
    }
}
