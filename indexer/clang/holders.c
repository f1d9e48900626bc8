#include "indexer/clang/holders.h"

#include "indexer/clang/access.h"

static CXCursor holder_of(const Frame *value);

static bool is_designated(CXCursor element)
{
    return element.kind == CXCursor_UnexposedExpr && clang_getCursorType(element).kind == CXType_Void;
}

static bool is_designator(const Frame *frame)
{
    return is_designated(frame->cursor) && frame->parent->cursor.kind == CXCursor_InitListExpr;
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
        bool fills_it =
            element.kind == CXCursor_InitListExpr ||
            (wanted.kind == CXType_Record
                 ? clang_equalTypes(without_qualifiers(given), without_qualifiers(wanted)) || !clang_isPODType(wanted)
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

static CXCursor innermost_field(const GArray *levels)
{
    for (guint i = levels->len; i-- > 0;) {
        const Level *level = &g_array_index(levels, Level, i);
        if (level->fields)
            return cursor_at(level->fields, level->index);
    }
    return clang_getNullCursor();
}

/* For each element of the list, the innermost field that it initializes, or a null cursor. */
static GArray *fields_by_position(CXCursor list, CXType aggregate)
{
    GArray *parts = cursor_children(list);
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(Level));
    g_array_set_clear_func(levels, level_clear);
    descend(levels, aggregate);
    bool is_known = true;
    for (guint i = 0; i < parts->len; i++) {
        CXCursor element = cursor_at(parts, i);
        is_known = is_designated(element) ? follow_designators(levels, element) : is_known && approach(levels, element);
        g_array_index(parts, CXCursor, i) = is_known ? innermost_field(levels) : clang_getNullCursor();
        innermost(levels)->index++;
    }
    return parts;
}

static CXCursor part_at(const Frame *frame, unsigned index)
{
    return index < frame->parts->len ? cursor_at(frame->parts, index) : clang_getNullCursor();
}

static CXCursor holder_in_list(const Frame *element)
{
    Frame *list = element->parent;
    CXType type = canonical_type_of(list->cursor);
    if (without_arrays(type).kind != CXType_Record)
        return holder_of(list);
    list->parts = list->parts ? list->parts : fields_by_position(list->cursor, type);
    return part_at(list, element->index);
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
    Frame *parent = frame->parent;
    parent->parts = parent->parts ? parent->parts : cursor_children(parent->cursor);
    return part_at(parent, index);
}

/* The outermost expression that has the same value. */
static const Frame *whole_value(const Frame *value)
{
    for (const Frame *parent = value->parent;; value = parent, parent = parent->parent) {
        bool passes = (is_wrapper(parent) && !is_designator(parent)) || is_cast_kind(parent->cursor.kind) ||
                      is_unary(parent, CXUnaryOperator_AddrOf) ||
                      (parent->cursor.kind == CXCursor_ConditionalOperator && value->index > 0);
        if (!passes)
            return value;
    }
}

static CXCursor holder_of(const Frame *value)
{
    value = whole_value(value);
    const Frame *parent = value->parent;
    if (is_designator(parent))
        return holder_by_designator(parent);
    switch (parent->cursor.kind) {
    case CXCursor_InitListExpr:
        return holder_in_list(value);
    case CXCursor_BinaryOperator:
        if (value->index == 1 && is_binary(parent, CXBinaryOperator_Assign))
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
    const Frame *user = whole_value(frame)->parent;
    if (is_binary(user, CXBinaryOperator_Assign)) /* `a = b = f` */
        record_holder(user, function);
}
