#include "indexer/clang/holders.h"

#include "indexer/clang/access.h"

static CXCursor holder_of(const Frame *value);

static bool is_designated(CXCursor element)
{
    return element.kind == CXCursor_UnexposedExpr && clang_getCursorType(element).kind == CXType_Void;
}

/* A position in an aggregate, which an initializer with its inner braces left out steps through one scalar at a time.
 */
typedef struct {
    GArray *fields; /* of a record, with its bases first; NULL for an array */
    CXType element;
    long long index, count;
} Level;

static void level_clear(void *level)
{
    g_clear_pointer(&((Level *)level)->fields, g_array_unref);
}

static void descend(GArray *levels, CXType aggregate)
{
    Level level = {0};
    if (is_array_type(aggregate)) {
        level.element = clang_getCanonicalType(clang_getArrayElementType(aggregate));
        level.count = aggregate.kind == CXType_ConstantArray ? clang_getArraySize(aggregate) : G_MAXINT64;
    } else {
        g_autoptr(GArray) fields = type_fields(aggregate);
        level.fields = type_bases(aggregate);
        for (guint i = 0; i < fields->len; i++)
            if (!clang_Cursor_isBitField(cursor_at(fields, i)) || !cursor_is_named(cursor_at(fields, i), ""))
                g_array_append_vals(level.fields, &g_array_index(fields, CXCursor, i), 1);
        bool is_union = clang_getTypeDeclaration(aggregate).kind == CXCursor_UnionDecl;
        level.count = is_union ? MIN(level.fields->len, 1) : level.fields->len;
    }
    g_array_append_val(levels, level);
}

static Level *innermost(GArray *levels)
{
    return &g_array_index(levels, Level, levels->len - 1);
}

/* Leaves the levels that are used up. False at the end of the whole aggregate. */
static bool settle(GArray *levels)
{
    while (innermost(levels)->index >= innermost(levels)->count) {
        if (levels->len == 1)
            return false;
        g_array_set_size(levels, levels->len - 1);
        innermost(levels)->index++;
    }
    return true;
}

static CXType next_type(GArray *levels)
{
    const Level *level = innermost(levels);
    return level->fields ? canonical_type_of(cursor_at(level->fields, level->index)) : level->element;
}

/* Moves on to what the element initializes. */
static bool approach(GArray *levels, CXCursor element)
{
    CXType given = canonical_type_of(element);
    while (settle(levels)) {
        CXType wanted = next_type(levels);
        bool is_aggregate = wanted.kind == CXType_Record || is_array_type(wanted);
        bool fills_it = element.kind == CXCursor_InitListExpr ||
                        (wanted.kind == CXType_Record
                             ? clang_equalTypes(clang_getUnqualifiedType(given), clang_getUnqualifiedType(wanted)) ||
                                   !clang_isPODType(wanted)
                             : is_array_type(given) && without_arrays(wanted).kind != CXType_Record &&
                                   without_arrays(wanted).kind != CXType_Pointer);
        if (!is_aggregate || fills_it)
            return true;
        descend(levels, wanted);
    }
    return false;
}

/* Moves to the field that the designators name. False where an index hides the position. */
static bool follow_designators(GArray *levels, CXCursor element)
{
    g_autoptr(GArray) parts = cursor_children(element);
    g_array_set_size(levels, 1);
    for (guint i = 0; i + 1 < parts->len; i++) {
        if (i > 0)
            descend(levels, next_type(levels));
        Level *level = innermost(levels);
        if (cursor_at(parts, i).kind != CXCursor_MemberRef || !level->fields)
            return false;
        CXCursor field = clang_getCursorReferenced(cursor_at(parts, i));
        for (level->index = 0; level->index < level->fields->len; level->index++)
            if (clang_equalCursors(cursor_at(level->fields, level->index), field))
                break;
        if (level->index == level->fields->len)
            return false;
        level->count = MAX(level->count, level->index + 1);
    }
    return true;
}

/* The innermost field that an element without a designator initializes, or a null cursor. */
static CXCursor field_by_position(const Frame *element, CXType aggregate)
{
    g_autoptr(GArray) siblings = cursor_children(element->parent->cursor);
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(Level));
    g_array_set_clear_func(levels, level_clear);
    descend(levels, aggregate);
    bool is_known = true;
    for (guint i = 0; i <= element->index && i < siblings->len; i++) {
        if (i > 0)
            innermost(levels)->index++;
        CXCursor sibling = cursor_at(siblings, i);
        is_known = is_designated(sibling) ? follow_designators(levels, sibling) : is_known && approach(levels, sibling);
    }
    for (guint i = levels->len; is_known && i-- > 0;) {
        const Level *level = &g_array_index(levels, Level, i);
        if (level->fields)
            return cursor_at(level->fields, level->index);
    }
    return clang_getNullCursor();
}

static CXCursor holder_in_list(const Frame *element)
{
    const Frame *list = element->parent;
    CXType type = canonical_type_of(list->cursor);
    return without_arrays(type).kind == CXType_Record ? field_by_position(element, type) : holder_of(list);
}

static CXCursor holder_by_designator(const Frame *designated)
{
    g_autoptr(GArray) parts = cursor_children(designated->cursor);
    for (guint i = parts->len; i-- > 0;)
        if (cursor_at(parts, i).kind == CXCursor_MemberRef)
            return clang_getCursorReferenced(cursor_at(parts, i));
    return holder_of(designated->parent);
}

/* The variable or field in `x`, `p->x`, `(x)` or `x[i]`. */
static CXCursor assigned_declaration(CXCursor target)
{
    while (target.kind != CXCursor_DeclRefExpr && target.kind != CXCursor_MemberRefExpr) {
        g_autoptr(GArray) parts = cursor_children(target);
        bool passes = target.kind == CXCursor_ParenExpr || target.kind == CXCursor_UnexposedExpr ||
                      target.kind == CXCursor_ArraySubscriptExpr;
        if (!passes || parts->len == 0)
            return clang_getNullCursor();
        target = cursor_at(parts, 0);
    }
    return clang_getCursorReferenced(target);
}

static CXCursor sibling_of(const Frame *frame, unsigned index)
{
    g_autoptr(GArray) siblings = cursor_children(frame->parent->cursor);
    return index < siblings->len ? cursor_at(siblings, index) : clang_getNullCursor();
}

static CXCursor holder_of(const Frame *value)
{
    const Frame *parent = value->parent;
    if (is_designated(parent->cursor) && parent->parent->cursor.kind == CXCursor_InitListExpr)
        return holder_by_designator(parent);
    if (is_wrapper(parent) || is_cast_kind(parent->cursor.kind) || is_unary(parent, CXUnaryOperator_AddrOf) ||
        (parent->cursor.kind == CXCursor_ConditionalOperator && value->index > 0))
        return holder_of(parent);
    switch (parent->cursor.kind) {
    case CXCursor_InitListExpr:
        return holder_in_list(value);
    case CXCursor_BinaryOperator:
        if (value->index == 1 && clang_getCursorBinaryOperatorKind(parent->cursor) == CXBinaryOperator_Assign)
            return assigned_declaration(sibling_of(value, 0));
        return clang_getNullCursor();
    case CXCursor_Constructor: {
        CXCursor member = value->index > 0 ? sibling_of(value, value->index - 1) : clang_getNullCursor();
        return member.kind == CXCursor_MemberRef ? clang_getCursorReferenced(member) : clang_getNullCursor();
    }
    case CXCursor_VarDecl:
    case CXCursor_FieldDecl:
    case CXCursor_ParmDecl:
        /* A function that is not converted to a pointer is the operand of a typeof. */
        return value->cursor.kind == CXCursor_ParenExpr && canonical_type_of(value->cursor).kind != CXType_Pointer
                   ? clang_getNullCursor()
                   : parent->cursor;
    default:
        return clang_getNullCursor();
    }
}

void record_holder(const Frame *frame, Symbol *function)
{
    CXCursor holder = holder_of(frame);
    enum CXTypeKind kind = without_arrays(canonical_type_of(holder)).kind;
    if (kind != CXType_Pointer && kind != CXType_MemberPointer && kind != CXType_LValueReference)
        return;
    Translation *translation = frame->walk->translation;
    record_relation(translation, file_of(translation, clang_getCursorLocation(frame->cursor), NULL), RELATION_HOLDS,
                    walk_symbol(frame->walk, holder), function);
}
