#include "indexer/clang/library.h"

#include "indexer/clang/implicit.h"

/* How far a constructor is sought behind a forwarding call; libstdc++ takes up to about ten calls to get there. */
#define MAX_FORWARDING_DEPTH 16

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
    if (is_declared_in_project(translation, callee)) {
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
    return clang_CXXConstructor_isCopyConstructor(constructor->cursor) ||
           clang_CXXConstructor_isMoveConstructor(constructor->cursor);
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
    GPtrArray *constructors = g_hash_table_lookup(walk->forwarded, &function);
    if (!constructors) {
        constructors = forwarded_constructors(walk, function);
        cursor_table_insert(walk->forwarded, function, constructors);
    }
    record_calls_at(walk, clang_getCursorLocation(frame->cursor), constructors, false);
}

static enum CXChildVisitResult keep_if_projects(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *context)
{
    Translation *translation = context;
    if (cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_MemberRefExpr) {
        CXCursor target = clang_getCursorReferenced(cursor);
        if ((is_function_kind(target.kind) || target.kind == CXCursor_FieldDecl) &&
            is_declared_in_project(translation, target))
            record_kept(translation, symbol_of(translation, target));
    }
    return CXChildVisit_Recurse;
}

void keep_what_library_calls(Walk *walk, CXCursor function)
{
    clang_visitChildren(function, keep_if_projects, walk->translation);
}
