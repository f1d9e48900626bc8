#include "indexer/clang/cursors.h"

static guint cursor_hash(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean cursor_equal(const void *a, const void *b)
{
    return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

GHashTable *cursor_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(cursor_hash, cursor_equal, g_free, free_value);
}

void cursor_table_insert(GHashTable *table, CXCursor cursor, void *value)
{
    g_hash_table_insert(table, g_memdup2(&cursor, sizeof cursor), value);
}

static enum CXChildVisitResult append_child(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *cursors)
{
    g_array_append_val(cursors, cursor);
    return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor)
{
    GArray *cursors = g_array_new(false, false, sizeof(CXCursor));
    clang_visitChildren(cursor, append_child, cursors);
    return cursors;
}

static enum CXVisitorResult append_member(CXCursor cursor, void *cursors)
{
    g_array_append_val(cursors, cursor);
    return CXVisit_Continue;
}

static GArray *members(CXType type, unsigned (*visit)(CXType, CXFieldVisitor, CXClientData))
{
    GArray *cursors = g_array_new(false, false, sizeof(CXCursor));
    visit(type, append_member, cursors);
    return cursors;
}

GArray *type_fields(CXType type)
{
    return members(type, clang_Type_visitFields);
}

GArray *type_methods(CXType type)
{
    return members(type, clang_visitCXXMethods);
}

GArray *type_bases(CXType type)
{
    return members(type, clang_visitCXXBaseClasses);
}

bool is_function_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_Constructor ||
           kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction || kind == CXCursor_FunctionTemplate;
}

bool is_record_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl ||
           kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization;
}

bool is_cast_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_CStyleCastExpr || kind == CXCursor_CXXStaticCastExpr ||
           kind == CXCursor_CXXReinterpretCastExpr || kind == CXCursor_CXXConstCastExpr ||
           kind == CXCursor_CXXFunctionalCastExpr;
}

bool is_array_type(CXType canonical)
{
    return canonical.kind == CXType_ConstantArray || canonical.kind == CXType_IncompleteArray ||
           canonical.kind == CXType_VariableArray || canonical.kind == CXType_DependentSizedArray;
}

CXType without_arrays(CXType canonical)
{
    while (is_array_type(canonical))
        canonical = clang_getCanonicalType(clang_getArrayElementType(canonical));
    return canonical;
}

bool cursor_is_named(CXCursor cursor, const char *name)
{
    g_auto(CXString) spelling = clang_getCursorSpelling(cursor);
    return g_str_equal(cx_text(spelling), name);
}

bool is_implicit_member(CXCursor function)
{
    /* Clang puts it at the name of its class. */
    CXCursor parent = clang_getCursorSemanticParent(function);
    return is_record_kind(parent.kind) &&
           clang_equalLocations(clang_getCursorLocation(function), clang_getCursorLocation(parent));
}

bool is_unnamed_tag(CXCursor declaration)
{
    if (!is_record_kind(declaration.kind) && declaration.kind != CXCursor_EnumDecl)
        return false;
    /* For want of a name, clang puts it at its keyword. */
    return clang_Cursor_isAnonymous(declaration) ||
           (clang_isCursorDefinition(declaration) &&
            clang_equalLocations(clang_getCursorLocation(declaration),
                                 clang_getRangeStart(clang_getCursorExtent(declaration))));
}
