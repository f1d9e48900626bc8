/* Small conveniences over libclang. */
#pragma once

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

static inline void cx_string_clear(CXString *string)
{
    clang_disposeString(*string);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CXString, cx_string_clear)

/* Never NULL. */
static inline const char *cx_text(CXString string)
{
    const char *text = clang_getCString(string);
    return text ? text : "";
}

/* A table from a cursor that cursor_table_insert copies. */
GHashTable *cursor_table_new(GDestroyNotify free_value);
void cursor_table_insert(GHashTable *table, CXCursor cursor, void *value);

/* The direct children, in a GArray of CXCursor. */
GArray *cursor_children(CXCursor cursor);
/* Of a record type, instantiated ones too, in a GArray of CXCursor. */
GArray *type_fields(CXType type);
GArray *type_methods(CXType type);
GArray *type_bases(CXType type);

static inline CXCursor cursor_at(const GArray *cursors, guint index)
{
    return g_array_index(cursors, CXCursor, index);
}

static inline CXType canonical_type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

/* libclang's own crash on an invalid type, which many expressions in templates have. */
static inline CXType without_qualifiers(CXType type)
{
    return type.kind == CXType_Invalid ? type : clang_getUnqualifiedType(type);
}

static inline CXType without_reference(CXType type)
{
    return type.kind == CXType_Invalid ? type : clang_getNonReferenceType(type);
}

bool is_function_kind(enum CXCursorKind kind);
bool is_record_kind(enum CXCursorKind kind);
bool is_cast_kind(enum CXCursorKind kind);
bool is_array_type(CXType canonical);
/* The type of the innermost elements, or the type itself. */
CXType without_arrays(CXType canonical);

bool cursor_is_named(CXCursor cursor, const char *name);
/* A member function that the compiler declared. */
bool is_implicit_member(CXCursor function);
/* A struct, union, class or enum with no name of its own, even if a typedef gives it one. */
bool is_unnamed_tag(CXCursor declaration);
